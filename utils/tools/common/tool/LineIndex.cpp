#include "tool/LineIndex.h"

#include "text/Syntax.h"
#include "tool/Files.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using llvm::StringRef;
using spirnir::report::ModuleText;

namespace spirnir::tool {
namespace {

/// Each instruction looks at all the lines of its place, so no more than these are kept.
constexpr size_t kMostCandidates = 64;

std::vector<ModuleText::SourceLine> splitLines(const std::string &source) {
  std::string decoded = decodeText(source);
  StringRef text = decoded;
  // For SPIR-V 1.0, glslang puts its options in front, and then restarts the count.
  if (text.starts_with("// OpModuleProcessed") && text.contains("\n#line 1\n"))
    text = text.split("\n#line 1\n").second;
  std::vector<ModuleText::SourceLine> lines;
  for (StringRef line; !text.empty(); lines.push_back({0, line.str()}))
    std::tie(line, text) = text.split('\n');
  return lines;
}

/// Knows as much of GLSL and HLSL as it takes to tell code from comments, and to name functions.
class SourceReader {
public:
  /// The line from its first piece of code on; empty if it has none.
  StringRef read(StringRef line) {
    StringRef code;
    for (StringRef rest = line.ltrim(); !rest.empty(); rest = rest.ltrim()) {
      if (inComment_) {
        inComment_ = !rest.contains("*/");
        rest = rest.split("*/").second;
      } else if (rest.starts_with("//")) {
        break;
      } else if (rest.consume_front("/*")) {
        inComment_ = true;
      } else {
        code = code.empty() ? rest : code;
        if (code.starts_with("#"))
          break;
        rest = rest.drop_front(readToken(rest));
      }
    }
    return code;
  }

  StringRef function() const { return function_; }

private:
  size_t readToken(StringRef rest) {
    StringRef word = rest.take_while(text::isWordChar);
    if (!depth_ && rest[0] == '(')
      function_ = lastWord_;
    if (!depth_ && rest[0] == ';')
      function_ = "";
    depth_ += rest[0] == '{';
    depth_ -= depth_ && rest[0] == '}';
    lastWord_ = word;
    return std::max<size_t>(word.size(), 1);
  }

  StringRef lastWord_, function_;
  size_t depth_ = 0;
  bool inComment_ = false;
};

/// What follows the directive of that name and its number, if the line is one.
std::optional<StringRef> readDirective(StringRef code, StringRef name, uint32_t &number) {
  StringRef directive = code.substr(1).ltrim();
  if (!code.starts_with("#") || !directive.consume_front(name))
    return std::nullopt;
  StringRef operands = directive.ltrim();
  return operands.consumeInteger(10, number) ? std::nullopt : std::optional(operands.ltrim());
}

std::string unescaped(StringRef text) {
  std::string plain;
  for (; !text.empty(); text = text.drop_front(text.starts_with("\\\\") ? 2 : 1))
    plain += text[0];
  return plain;
}

} // namespace

LineIndex::LineIndex(llvm::ArrayRef<std::string> sources, std::span<ModuleText::File> files) {
  for (uint32_t index = 0; index < files.size(); ++index)
    filesByName_[files[index].name] = index;
  for (uint32_t index = 0; index < files.size(); ++index) {
    files[index].lines = splitLines(sources[index]);
    addFile(index, files[index]);
  }
}

void LineIndex::addFile(uint32_t index, ModuleText::File &file) {
  SourceReader reader;
  Place next{index, 1};
  bool numbersItself = false;
  for (auto [position, line] : llvm::enumerate(file.lines)) {
    StringRef code = reader.read(line.text);
    line.number = next.line;
    if (!code.empty() && !code.starts_with("#") && candidates_[next].size() < kMostCandidates)
      candidates_[next].push_back({{index, static_cast<uint32_t>(position)}, reader.function()});
    ++next.line;
    uint32_t number = 0;
    // Before GLSL 3.30, the number is that of the directive's own line.
    if (std::optional<StringRef> profile = readDirective(code, "version", number))
      numbersItself = number < 330 && !profile->starts_with("es");
    std::optional<StringRef> name = readDirective(code, "line", number);
    if (name)
      next.line = number + numbersItself;
    if (name && name->consume_front("\"")) {
      auto named = filesByName_.find(name->split('"').first);
      if (named == filesByName_.end())
        named = filesByName_.find(unescaped(name->split('"').first));
      next.file = named == filesByName_.end() ? kNone : named->second;
    }
  }
}

LineIndex::Place LineIndex::find(Place named, StringRef function, Place previous) const {
  auto found = candidates_.find(named);
  if (named.file == kNone || found == candidates_.end())
    return {};
  // glslang adds the types of the parameters to a name, and DXC puts "src." before it.
  function.consume_front("src.");
  function = function.ltrim('@').take_while(text::isWordChar);
  auto rank = [&](const Candidate &candidate) {
    auto [file, line] = candidate.embedded;
    return std::tuple(function.empty() || candidate.function != function,
                      candidate.function.empty(), file != previous.file,
                      std::max(line, previous.line) - std::min(line, previous.line));
  };
  return std::ranges::min(found->second, {}, rank).embedded;
}

} // namespace spirnir::tool
