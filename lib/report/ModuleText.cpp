#include "report/ModuleText.h"
#include "support/Failure.h"
#include "text/Syntax.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace spirnir::report {

std::string commentText(std::string_view text) {
  constexpr size_t kLongestComment = 200;
  std::string shown = text::shortened(text, kLongestComment);
  std::ranges::replace(shown, '\t', ' ');
  return text::escaped(shown);
}

const ModuleText::Instruction *ModuleText::find(uint32_t wordOffset) const {
  auto found = std::ranges::lower_bound(instructions, wordOffset, {}, &Instruction::wordOffset);
  return found != instructions.end() && found->wordOffset == wordOffset ? &*found : nullptr;
}

std::string ModuleText::describeSource(const Instruction &instruction) const {
  auto [file, line] = instruction.place;
  if (file == kNone)
    return "";
  std::string text = concat(commentText(files[file].name), ":", line);
  if (Place code = instruction.code; code.file != kNone)
    text += ": " + commentText(llvm::StringRef(files[code.file].lines[code.line].text).trim());
  return text;
}

} // namespace spirnir::report
