#include "report/Html.h"
#include "text/Syntax.h"

#include "llvm/ADT/StringExtras.h"

using llvm::json::OStream;

namespace spirnir::report {
namespace {

constexpr std::string_view kHead =
#include "page/head.html.inc"
    ;
constexpr std::string_view kStyle =
#include "page/style.css.inc"
    ;
constexpr std::string_view kCommonScript =
#include "page/common.js.inc"
    ;
constexpr std::string_view kModuleBody =
#include "page/module.html.inc"
    ;
constexpr std::string_view kModuleScript =
#include "page/pane.js.inc"
//
#include "page/interface.js.inc"
//
#include "page/module.js.inc"
    ;
constexpr std::string_view kIndexBody =
#include "page/index.html.inc"
    ;
constexpr std::string_view kIndexScript =
#include "page/index.js.inc"
    ;

/// Up to where the JSON goes.
void beginPage(llvm::raw_ostream &os, std::string_view body) {
  os << kHead << "<style>\n" << kStyle << "</style>\n" << body;
  os << R"(<script id="data" type="application/json">)";
}

void endPage(llvm::raw_ostream &os, std::string_view script) {
  os << "</script>\n<script>\n" << kCommonScript << script << "</script>\n";
}

void writeModule(OStream &json, const ModuleText &module) {
  json.attributeArray("files", [&] {
    for (const ModuleText::File &file : module.files)
      json.object([&] {
        writeString(json, "name", file.name);
        json.attributeArray("lines", [&] {
          for (const std::string &line : file.lines)
            writeString(json, line);
        });
      });
  });
  json.attributeArray("spirv", [&] {
    for (const ModuleText::Instruction &instruction : module.instructions)
      json.array([&] {
        writeString(json, text::escaped(instruction.text));
        json.value(instruction.wordOffset);
        if (instruction.place.file != kNone) {
          json.value(instruction.place.file);
          json.value(instruction.place.line);
        }
      });
  });
}

/// Whatever the file's name, this is a relative URL of that file.
std::string percentEncoded(std::string_view path) {
  std::string url;
  for (char c : path) {
    if (text::isWordChar(c) || c == '/' || c == '.' || c == '-')
      url += c;
    else
      url += '%' + llvm::toHex(llvm::StringRef(&c, 1));
  }
  return url;
}

} // namespace

std::string printHtml(std::string_view title, const ModuleText &module, const Diagnostics &warnings,
                      const std::deque<History> &entryPoints) {
  std::string page;
  llvm::raw_string_ostream os(page);
  beginPage(os, kModuleBody);
  OStream json(os);
  json.object([&] {
    writeString(json, "title", title);
    writeModule(json, module);
    json.attributeArray("warnings", [&] {
      for (const Diagnostic &warning : warnings)
        json.object([&] {
          writeString(json, "message", warning.message);
          writeString(json, "opcode", warning.opcode);
          json.attribute("offset", warning.byteOffset / 4);
        });
    });
    json.attributeArray("shaders", [&] {
      for (const History &history : entryPoints)
        history.write(json);
    });
  });
  endPage(os, kModuleScript);
  return page;
}

IndexWriter::IndexWriter(llvm::raw_ostream &os) : os_(os), json_(os) {
  beginPage(os_, kIndexBody);
  json_.arrayBegin();
}

void IndexWriter::add(const Row &row) {
  json_.object([&] {
    writeString(json_, "file", row.file);
    writeString(json_, "url", percentEncoded(row.page));
    writeString(json_, "stage", row.stages);
    json_.attribute("bytes", row.bytes);
    json_.attribute("instructions", row.instructions);
    json_.attribute("warnings", row.warnings);
    writeString(json_, "error", row.error);
  });
}

void IndexWriter::finish() {
  json_.arrayEnd();
  endPage(os_, kIndexScript);
}

} // namespace spirnir::report
