// Shapes of ifs and loops that can be read off the tree, with no graph.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

inline CfList &branchOf(const If &branch, bool condition) {
  return condition ? branch.thenList() : branch.elseList();
}

/// Null unless the list is one block.
inline Block *onlyBlock(const CfList &list) {
  return list.firstBlock() == list.lastBlock() ? list.firstBlock() : nullptr;
}

inline bool isEmptyBranch(const CfList &list) {
  return onlyBlock(list) && list.firstBlock()->instrs().empty();
}

inline bool hasPhis(const Block &block) { return dyn_cast<PhiInstr>(block.instrs().front()); }

/// The jump of `if (c) jump`, either way round; null for any other if.
inline JumpInstr *loneJump(const If &branch) {
  const bool side = isEmptyBranch(branch.elseList());
  if (!side && !isEmptyBranch(branch.thenList()))
    return nullptr;
  return dyn_cast<JumpInstr>(branchOf(branch, side).firstBlock()->instrs().front());
}

/// Whether it is the conditional break that ends a continue construct, which must keep its form.
inline bool endsContinueConstruct(const If &branch) {
  const auto *loop = dyn_cast<Loop>(branch.parent());
  return loop && branch.list() == &loop->continueList() &&
         (branch.thenList().lastBlock()->jump() || branch.elseList().lastBlock()->jump());
}

/// Whether it has the form of a loop that only wraps its body, for breaks to leave.
inline bool endsInBreak(const Loop &loop) {
  const JumpInstr *jump = loop.body().lastBlock()->jump();
  return !loop.hasContinueConstruct() && jump && jump->jumpKind() == JumpKind::Break;
}

inline bool hasLoop(const Function &function) {
  for (const Block *block = function.startBlock(); block; block = block->nextBlock())
    if (dyn_cast<Loop>(block->next()))
      return true;
  return false;
}

/// Where a block leads that does not fall into an if or a loop; null if out of the function.
inline Block *targetOf(const Block &block, const Loop *innermost) {
  if (const JumpInstr *jump = block.jump()) {
    if (jump->jumpKind() == JumpKind::Break)
      return innermost->after();
    return jump->jumpKind() == JumpKind::Continue ? innermost->continueTarget() : nullptr;
  }
  if (const auto *branch = dyn_cast<If>(block.parent()))
    return branch->after();
  if (!block.parent())
    return nullptr;
  return block.list() == &innermost->body() ? innermost->continueTarget() : innermost->header();
}

/// The innermost loop around a node, or null.
inline Loop *loopAround(const CfNode *node) {
  CfNode *owner = node->parent();
  while (owner && !isa<Loop>(owner))
    owner = owner->parent();
  return cast<Loop>(owner);
}

} // namespace spirnir
