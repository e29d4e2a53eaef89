#include "tool/ShaderFile.h"

#include "binary/Frame.h"
#include "text/Scanner.h"
#include "tool/Files.h"
#include "tool/Tool.h"

using namespace llvm;

namespace spirnir::tool {
namespace {

bool hasMagic(StringRef bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// The parser's own scanner knows what may come before the first word.
bool isIrText(StringRef contents) {
  text::Scanner scanner(contents);
  Diagnostics ignored;
  return guarded(ignored, [&] { scanner.start(); }) &&
         (scanner.peekWord() == "spirnir" || scanner.peekWord() == "shader");
}

/// Returns what follows the comments that assembly starts with.
StringRef readHeaderComments(StringRef text, uint32_t &version) {
  for (text = text.ltrim(); text.starts_with(";");) {
    auto [comment, rest] = text.split('\n');
    text = rest.ltrim();
    comment = comment.ltrim("; \t");
    if (!comment.consume_front_insensitive("version:"))
      continue;
    auto [majorText, minorText] = comment.ltrim().split('.');
    uint8_t major = 0, minor = 0;
    if (!majorText.getAsInteger(10, major) && !minorText.consumeInteger(10, minor))
      version = major << 16 | minor << 8;
  }
  return text;
}

bool startsWithInstruction(StringRef code) {
  return code.starts_with("Op") || code.starts_with("%") || code.starts_with("!");
}

/// Why no tool can read a file that is neither a binary nor IR text; null if one may.
const char *whyUnreadable(StringRef text, StringRef code) {
  if (text.empty())
    return "the file is empty";
  if (text.starts_with("DXBC") || text.starts_with("DXIL"))
    return "this is DXIL or DXBC, not SPIR-V; compile the source with dxc -spirv";
  if (text.starts_with("BC\xc0\xde"))
    return "this is LLVM bitcode or bare DXIL, not SPIR-V";
  if (hasMagic(text))
    return "this SPIR-V binary was saved as text, which damaged it; write it with -o, not with >";
  if (text.size() < 4 && StringRef("\x03\x02\x23\x07").starts_with(text))
    return "the file is truncated: it ends within the SPIR-V magic number";
  if (text.contains('\0') && startsWithInstruction(code))
    return "this assembly text holds a zero byte";
  if (text.contains('\0'))
    return "this is not SPIR-V: it does not start with the magic number 0x07230203";
  if (text.starts_with("\x1b[") || text.contains("\n\x1b["))
    return "this text holds a terminal's colour codes; save it with spirv-dis --no-color";
  if (code.empty())
    return "the file holds no instructions";
  if (startsWithInstruction(code))
    return nullptr;
  if (text.contains("#version"))
    return "this is GLSL source, not SPIR-V; compile it with glslangValidator -V";
  if (text.contains("0x07230203"))
    return "this is a SPIR-V module as a list of numbers; give the binary or its assembly text";
  if (code.starts_with("{") && code.contains("\"stages\"") && code.contains("\"entry_point\""))
    return "this is a pipeline record; spirnir takes one that is named *.pipeline.json, but not "
           "with --stats or --out-dir";
  if (code.starts_with("{") && code.contains("\"module\""))
    return "this is a case file; run it with spirnir-run";
  return nullptr;
}

} // namespace

Expected<ShaderFile> readShaderFile(StringRef path) {
  using enum ShaderFile::Kind;
  ShaderFile file{Binary, displayName(path).str()};
  if (Error error = readFile(path).moveInto(file.contents))
    return error;
  if (hasMagic(file.contents))
    return file;
  if (binary::startsLikeFrame(file.contents)) {
    file.kind = IrBinary;
    return file;
  }
  file.contents = decodeText(std::move(file.contents));
  if (isIrText(file.contents)) {
    file.kind = IrText;
    return file;
  }
  StringRef code = readHeaderComments(file.contents, file.version);
  if (const char *reason = whyUnreadable(file.contents, code))
    return fail(Status::Refused, file.name, reason);
  file.kind = startsWithInstruction(code) ? Assembly : OtherText;
  return file;
}

} // namespace spirnir::tool
