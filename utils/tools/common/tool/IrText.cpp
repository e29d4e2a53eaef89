#include "tool/IrText.h"

#include "tool/Files.h"

#include "llvm/Support/Unicode.h"

#include <algorithm>

using namespace llvm;

namespace spirnir::tool {
namespace {

/// The faulty line, or of a long one the part around the column, and a caret under it.
std::vector<std::string> pointAt(StringRef text, const Diagnostic &diagnostic) {
  constexpr size_t kReach = 100;
  for (uint32_t line = 1; line < diagnostic.line; ++line)
    text = text.substr(text.find_first_of("\r\n") + 1);
  std::string line = text.take_front(text.find_first_of("\r\n")).str();
  std::ranges::replace(line, '\t', ' ');
  size_t column = std::min<size_t>(diagnostic.column - 1, line.size());
  size_t begin = column - std::min(column, kReach);
  int width = sys::unicode::columnWidthUTF8(printable(StringRef(line).slice(begin, column)));
  return {line.substr(begin, 2 * kReach), std::string(std::max(width, 0), ' ') + '^'};
}

bool isSpirv(StringRef contents) {
  return contents.starts_with("\x03\x02\x23\x07") || contents.starts_with("\x07\x23\x02\x03") ||
         contents.starts_with("; SPIR-V") || contents.ltrim().starts_with("OpCapability");
}

} // namespace

Expected<std::vector<ShaderPtr>> readIr(StringRef path, const Limits &limits) {
  Expected<std::string> contents = readFile(path);
  if (!contents)
    return contents.takeError();
  return decodeIr(path, std::move(*contents), limits);
}

Expected<std::vector<ShaderPtr>> decodeIr(StringRef path, std::string contents,
                                          const Limits &limits) {
  if (isSpirv(contents))
    return fail(Status::Refused, displayName(path),
                "this is SPIR-V, not IR text; translate it with spirnir first");
  std::string text = decodeText(std::move(contents));
  Diagnostics diagnostics;
  std::vector<ShaderPtr> shaders = parseText(text, diagnostics, limits);
  if (!shaders.empty())
    return shaders;
  const Diagnostic &error = diagnostics.back();
  return fail(Status::Refused,
              displayName(path) + ":" + Twine(error.line) + ":" + Twine(error.column),
              error.message, pointAt(text, error));
}

} // namespace spirnir::tool
