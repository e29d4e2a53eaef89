#include "report/Annotate.h"
#include "support/Failure.h"
#include "text/Listing.h"
#include "text/Syntax.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace spirnir::report {
namespace {

constexpr size_t kCommentColumn = 72;
/// A comment may repeat, so it must be short for the text to stay linear.
constexpr size_t kLongestComment = 200;

std::string commentText(std::string_view text) {
  std::string shown = text::shortened(text, kLongestComment);
  std::ranges::replace(shown, '\t', ' ');
  return text::escaped(shown);
}

const ModuleText::Instruction *originOf(const text::Mark *mark, const ModuleText &module) {
  uint32_t offset = mark ? mark->wordOffset() : 0;
  auto found = std::ranges::lower_bound(module.instructions, offset, {},
                                        &ModuleText::Instruction::wordOffset);
  return found != module.instructions.end() && found->wordOffset == offset ? &*found : nullptr;
}

/// "a.frag:12: x = y;", without the code where the module lacks it.
std::string describe(ModuleText::Place place, const ModuleText &module) {
  const ModuleText::File &file = module.files[place.file];
  std::string text = concat(commentText(file.name), ":", place.line);
  if (place.line - 1 < file.lines.size())
    text += ": " + commentText(llvm::StringRef(file.lines[place.line - 1]).trim());
  return text;
}

} // namespace

std::string printAnnotated(std::span<const ShaderPtr> shaders, const ModuleText &module) {
  std::string out;
  const ModuleText::Instruction *previous = nullptr;
  ModuleText::Place place;
  text::list(shaders).forEachLine([&](std::string_view line, const text::Mark *mark) {
    if (mark && mark->function)
      place = {};
    const ModuleText::Instruction *origin = originOf(mark, module);
    if (origin && origin->place.file != kNone && origin->place != place) {
      place = origin->place;
      out.append(mark->indent, ' ');
      out += concat("// ", describe(place, module), "\n");
    }
    out += line;
    if (origin && origin != previous) {
      out.append(std::max(line.size() + 2, kCommentColumn) - line.size(), ' ');
      out += "// " + commentText(origin->text);
    }
    previous = origin;
    out += '\n';
  });
  return out;
}

} // namespace spirnir::report
