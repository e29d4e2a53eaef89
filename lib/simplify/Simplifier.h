// Simplifies one instruction at a time: copy propagation, folding and the algebraic rules, in one
// visit. The `simplify` pass shows it every instruction in dominance order. A structural pass shows
// it what it makes, so that constants are known at once and what would fold is never copied again.
//
// It never changes control flow, and needs no graph, so the tree may be in pieces meanwhile.
#pragma once

#include "ir/Evaluate.h"
#include "spirnir/Builder.h"
#include "support/Scratch.h"
#include "target/Target.h"

namespace spirnir {

class Simplifier {
public:
  Simplifier(Function &function, const Target *target, Arena &scratch);

  /// Returns what now stands for the instruction. If that is another, it has taken over the uses
  /// and the instruction is erased; nothing else ever is. The sources must all be set.
  Instr *simplify(Instr *instr);

  /// Builds an op at the builder's cursor and with its flags, and simplifies it. Where the target
  /// lacks the op, builds its definition.
  Instr *make(Builder &builder, AluOp op, std::initializer_list<AluSrc> srcs);

  /// Hands the uses of `old` to `value`, erases it, and leaves its users for settle().
  void replace(Instr *old, Instr *value);
  /// Simplifies the users of what was replaced, and then theirs, as far as anything changes. So it
  /// may erase any ALU op, cast or phi.
  void settle();

private:
  Instr *simpler(Instr *instr);

  Builder builder_;
  [[maybe_unused]] const Target *target_;
  FloatControls controls_;
  ArenaVector<Instr *> unsettled_;
};

} // namespace spirnir
