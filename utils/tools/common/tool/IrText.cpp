#include "tool/IrText.h"

#include "tool/Tool.h"

#include "spirnir/Binary.h"
#include "tool/Shaders.h"
#include "llvm/Support/Unicode.h"

#include <algorithm>

using namespace llvm;

namespace spirnir::tool {
namespace {

/// The faulty line, or of a long one the part around the column, and a caret under it.
std::vector<std::string> pointAt(StringRef text, const Diagnostic &diagnostic) {
  constexpr size_t kReach = 100;
  for (uint32_t line = 1; line < diagnostic.line; ++line)
    text = text.substr(text.find('\n') + 1);
  std::string line = text.take_front(text.find('\n')).str();
  std::ranges::replace(line, '\t', ' ');
  size_t column = std::min<size_t>(diagnostic.column - 1, line.size());
  size_t begin = column - std::min(column, kReach);
  int width = sys::unicode::columnWidthUTF8(printable(StringRef(line).slice(begin, column)));
  return {line.substr(begin, 2 * kReach), std::string(std::max(width, 0), ' ') + '^'};
}

} // namespace

Expected<std::vector<ShaderPtr>> toShaders(const ShaderFile &file, const Limits &limits) {
  if (file.kind == ShaderFile::Kind::Binary || file.kind == ShaderFile::Kind::Assembly)
    return fail(Status::Refused, file.name,
                "this is SPIR-V, not IR text; translate it with spirnir first");
  Diagnostics diagnostics;
  bool isBinary = file.kind == ShaderFile::Kind::IrBinary;
  std::vector<ShaderPtr> shaders =
      isBinary ? deserialize(std::as_bytes(std::span(file.contents)), diagnostics, limits)
               : parseText(file.contents, diagnostics, limits);
  if (!shaders.empty())
    return shaders;
  if (isBinary)
    return tell(diagnostics, file.name);
  const Diagnostic &error = diagnostics.back();
  return fail(Status::Refused, file.name + ":" + Twine(error.line) + ":" + Twine(error.column),
              error.message, pointAt(file.contents, error));
}

} // namespace spirnir::tool
