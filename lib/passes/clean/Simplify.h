// What the clean-up passes do to one function. Each pass applies its own piece, and `optimize` and
// `simplify` apply them all in the same walk.
#pragma once

#include "analysis/Cfg.h"
#include "simplify/Copies.h"
#include "simplify/ValueTable.h"

namespace spirnir {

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
/// The same, and so do the locals that are no longer named.
bool removeDeadCodeAndLocals(Shader &shader);

} // namespace spirnir
