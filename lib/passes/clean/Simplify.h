// What the clean-up passes do to one instruction or function. Each pass applies its own piece, and
// `optimize` applies them all in the same walk.
#pragma once

#include "analysis/Cfg.h"
#include "ir/Evaluate.h"
#include "spirnir/Builder.h"

#include <utility>

namespace spirnir {

/// A mov or a vec.
inline bool isCopy(const Instr *instr) {
  static_assert(static_cast<int>(AluOp::mov) == 0 && static_cast<int>(AluOp::vec4) == 3);
  return isa<AluInstr>(instr) && cast<AluInstr>(instr)->op() <= AluOp::vec4;
}

/// These make one source, or all, read past copies. They return whether any changed.
bool forwardSource(const AluInstr &alu, Use &use);
inline bool forwardSources(AluInstr &alu) {
  bool changed = false;
  for (Use &use : alu.srcs())
    if (isCopy(use.value()))
      changed |= forwardSource(alu, use);
  return changed;
}

/// The value that a mov or vec copies whole and in order, or null.
Instr *copiedValue(const AluInstr &alu);

/// Whether it is a cast that says nothing new about the deref that it casts.
inline bool isRedundantCast(const DerefInstr &deref) {
  const DerefInstr *parent = deref.derefKind() == DerefKind::Cast ? deref.parent() : nullptr;
  return parent && parent->type() == deref.type() && parent->mode() == deref.mode() &&
         (deref.alignment() == 0 ||
          (parent->derefKind() == DerefKind::Cast && parent->alignment() >= deref.alignment()));
}

/// Nothing else folds, so this saves most calls of fold().
inline bool mayFold(const AluInstr &alu) { return isa<LoadConstInstr>(alu.src(0)); }
/// What constant sources make of it, built just before it; null when they decide nothing.
Instr *fold(Builder &builder, AluInstr &alu, FloatControls controls);

/// Whether a read is there to see what others write, so that it is neither merged nor removed.
inline bool observesOthers(const IntrinsicInstr &read) {
  Flags<Access> access = read.access();
  return access.has(Access::Volatile) ||
         (access.has(Access::Coherent | Access::MakeVisible) && !info(read.op()).canReorder);
}

inline bool isTemporary(const Variable *variable) {
  return variable->mode() == Mode::FunctionTemp || variable->mode() == Mode::ShaderTemp;
}

/// The blocks that cannot run. A block counts as live until it has been judged.
class DeadBlocks {
public:
  DeadBlocks(const Function &function, const Cfg &cfg, Arena &scratch)
      : cfg_(cfg), dead_(scratch.filled<bool>(function.numBlockIndices())) {}

  /// Called in program order. A branch that a constant condition never takes is dead too.
  bool judge(const Block *block);
  void add(const Block *block) { dead_[block->index()] = true; }
  bool contains(const Block *block) const { return dead_[block->index()]; }

private:
  const Cfg &cfg_;
  std::span<bool> dead_;
};

/// The one value, other than itself, that a phi gets from live blocks; null if there are several.
Instr *onlyValue(const PhiInstr &phi, const DeadBlocks &dead);
/// Replaces each phi of a live block that has only one value, and those that then have only one.
bool removeTrivialPhis(const Function &function, const Cfg &cfg, const DeadBlocks &dead,
                       Arena &scratch);

/// Removes the dead blocks, ifs on constants, and loops that only wrap their body. Trivial phis
/// must be gone. The graph is stale once this returns true.
bool pruneControlFlow(Function &function, const Cfg &cfg, const DeadBlocks &dead, Arena &scratch);

/// As removeDeadCode(), and the ifs and loops that decide nothing go too. Needs pruned functions.
bool removeDeadCodeAndConstructs(Shader &shader);

} // namespace spirnir
