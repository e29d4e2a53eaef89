// What the passes on loops and ifs share: a function made ready for surgery, and small cuts.
//
// While a pass works, the tree keeps its shape, and a block that cannot be reached is empty and the
// last of its list. A phi may lack a source for a new predecessor or keep one for a former, and a
// new path may go around a definition; both are put right once, when the pass ends.
#pragma once

#include "analysis/Cfg.h"
#include "analysis/Tree.h"
#include "edit/Edit.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir {

class FlowEditor {
public:
  struct Nested {
    Construct *node;
    uint32_t depth; ///< How many constructs are around it.
  };

  using Pass = llvm::function_ref<bool(FlowEditor &)>;

  /// Runs a pass on each function that has control flow, less its unreachable code.
  static bool run(Shader &shader, Pass pass);
  /// The same, on each that has a loop.
  static bool runOnLoops(Shader &shader, Pass pass);

  Function &function() const { return builder_.function(); }
  Stage stage() const { return function().shader().stage(); }
  Arena &scratch() const { return scratch_; }
  /// The ifs and loops that the function had at the start, each before those inside it.
  std::span<const Nested> constructs() const { return constructs_.from(0); }
  /// How deep a pass may make the nesting, counted from the top of the function.
  uint32_t maxDepth() const;
  /// Whether control can leave the list at its end, as far as was known at the start.
  bool goesOn(const CfList &list) const;

  Builder &at(Cursor cursor, uint32_t wordOffset = 0);
  /// These stand in the start block.
  Instr *boolean(bool value);
  Instr *undefLike(const Instr *value);
  /// What a phi takes from a block; undef if it has no source for it yet.
  Instr *incoming(const PhiInstr &phi, const Block *from);
  /// A phi after the if, of the shape and flags of `model`; or the value, if both are the same.
  Instr *join(If *branch, Instr *thenValue, Instr *elseValue, const Instr *model);

  /// An if with an empty block in each branch, in no list yet.
  If *createIf(Instr *condition, uint32_t wordOffset);
  /// Gives the phis after an if the values of one branch, when the other does not go on.
  void dissolvePhisAfter(If *branch, const CfList &taken);

  /// Says that a definition may no longer dominate its uses.
  void notePathAdded() { addedPaths_ = true; }

private:
  static bool run(Function &function, Pass pass);
  FlowEditor(Function &function, Arena &scratch)
      : scratch_(scratch), builder_(function),
        constructs_(scratch, function.numBlockIndices() / 2) {}
  /// Finds the constructs and what can be reached. False if some code cannot be.
  bool survey();

  Arena &scratch_;
  Builder builder_;
  ArenaVector<Nested> constructs_;
  std::span<bool> isReachable_; ///< By block, of those that there were at the start.
  Instr *booleans_[2] = {};
  bool dissolvedPhis_ = false, addedPaths_ = false;
};

/// An if that a pass has taken out of the tree.
inline bool isRemoved(const If &branch) { return !branch.condition(); }

/// Exchanges the branches. The caller negates the condition.
void swapBranches(If &branch);

/// Has the phis of a block name another predecessor.
void renamePredecessor(const Block *successor, const Block *from, Block *to);

/// Whether new paths around its block could call for a phi of it that SPIR-V or the lowering passes
/// cannot take. That is never so for a deref, which is built again from its sources instead.
bool resistsPhis(const Instr &value);

} // namespace spirnir
