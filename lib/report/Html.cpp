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
#include "page/history.js.inc"
//
#include "page/interface.js.inc"
//
#include "page/module.js.inc"
//
#include "page/controls.js.inc"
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
          for (const ModuleText::SourceLine &line : file.lines)
            json.array([&] {
              writeString(json, line.text);
              json.value(line.number);
            });
        });
      });
  });
  json.attributeArray("spirv", [&] {
    for (const ModuleText::Instruction &instruction : module.instructions)
      json.array([&] {
        writeString(json, text::escaped(instruction.text));
        json.value(instruction.wordOffset);
        for (ModuleText::Place place : {instruction.place, instruction.code})
          if (place.file != kNone)
            json.value(llvm::json::Array{place.file, place.line});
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

std::string printHtml(std::string_view title, const ModuleText &module, const Diagnostics &problems,
                      std::span<const uint32_t> leftOut, const std::deque<History> &entryPoints) {
  std::string page;
  llvm::raw_string_ostream os(page);
  beginPage(os, kModuleBody);
  OStream json(os);
  json.object([&] {
    writeString(json, "title", title);
    writeModule(json, module);
    json.attributeArray("problems", [&] {
      for (const Diagnostic &problem : problems)
        json.object([&] {
          json.attribute("isError", problem.severity == Severity::Error);
          writeString(json, "message", problem.message);
          writeString(json, "opcode", problem.opcode);
          json.attribute("offset", problem.byteOffset / 4);
        });
    });
    json.attributeArray("leftOut", [&] {
      for (uint32_t offset : leftOut)
        json.value(offset);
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

void IndexWriter::add(const Pipeline &pipeline) {
  json_.object([&] {
    writeString(json_, "file", pipeline.file);
    writeString(json_, "kind", pipeline.kind);
    json_.attributeArray("stages", [&] {
      for (const Pipeline::Stage &stage : pipeline.stages)
        json_.object([&] {
          writeString(json_, "file", stage.file);
          writeString(json_, "stage", stage.stage);
          writeString(json_, "name", stage.entryPoint);
          writeString(json_, "values", stage.values);
        });
    });
  });
}

void IndexWriter::finish() {
  json_.arrayEnd();
  endPage(os_, kIndexScript);
}

} // namespace spirnir::report
