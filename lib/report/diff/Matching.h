// Which line of one shader is which of another, and which lines have really changed.
//
// Lines are paired in rounds, from the surest evidence to the weakest. A round gives each unpaired
// line a key, which is a hash of its label and of its operands to some depth, where a paired
// operand counts only as itself. It then pairs equal keys between the lines that are paired
// already. So an edit disturbs the keys of what follows only until the edited line is paired. There
// is a fixed number of rounds, each of n log n steps.
//
// The pairing is a guess, but the verdict is not: if no line has changed, the shaders are the same.
#pragma once

#include "report/diff/Outline.h"

namespace spirnir::report {

enum Side : uint8_t { Before, After };

struct Matching {
  /// For each line of each side: its line on the other side, or kNone.
  std::vector<uint32_t> partner[2];
  /// Whether it has no partner, says something else than that, or has moved where that matters.
  std::vector<bool> isChanged[2];

  /// The most of these lines of `Before` whose partners are in the same order.
  std::vector<uint32_t> inOrder(llvm::ArrayRef<uint32_t> lines) const;
};

Matching match(const Outline &before, const Outline &after);

} // namespace spirnir::report
