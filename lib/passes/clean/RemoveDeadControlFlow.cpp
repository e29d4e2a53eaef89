// Removes code that cannot run, and ifs and loops that go only one way. Invocations that ran an
// instruction together still do: no construct goes that some of them could leave early.
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"

namespace spirnir {
namespace {

/// Null unless the condition is a constant.
CfList *takenBranch(const If &branch) {
  const auto *condition = dyn_cast<LoadConstInstr>(branch.condition());
  if (!condition)
    return nullptr;
  return condition->value() ? &branch.thenList() : &branch.elseList();
}

class Pruner {
public:
  Pruner(const Cfg &cfg, const DeadBlocks &dead) : cfg_(cfg), dead_(dead) {}

  /// Works from the outside in, so that each node moves once. Leaves blocks side by side.
  bool run() {
    for (Block *block : cfg_.blocks()) {
      if (dead_.contains(block))
        clear(block);
      else if (auto *branch = dyn_cast<If>(block->next()))
        dissolveIfConstant(branch);
      else if (auto *loop = dyn_cast<Loop>(block->next()))
        joinIfNeverRepeated(loop);
    }
    for (Block *block : cfg_.blocks())
      if (auto *loop = dyn_cast<Loop>(block->next()); loop && !dead_.contains(block))
        unwrapIfNeverRepeated(loop);
    return changed_;
  }

private:
  void clear(Block *block) {
    for (Instr *instr : block->instrs()) {
      instr->erase();
      changed_ = true;
    }
    if (auto *next = dyn_cast<Construct>(block->next())) {
      removeConstruct(next);
      changed_ = true;
    }
  }

  void dissolveIfConstant(If *branch) {
    CfList *taken = takenBranch(*branch);
    // A condition that became constant after its branches were judged waits for the next run.
    if (!taken || !(dead_.contains(branch->thenList().firstBlock()) ||
                    dead_.contains(branch->elseList().firstBlock())))
      return;
    // The break of a continue construct has to stay conditional.
    const auto *loop = dyn_cast<Loop>(branch->parent());
    if (loop && branch->list() == &loop->continueList() && taken->lastBlock()->jump())
      return;
    dissolveConstruct(branch, *taken);
    changed_ = true;
  }

  /// In `do { ... } while (false)` with no continue, the construct is just the end of the body.
  void joinIfNeverRepeated(Loop *loop) {
    Block *end = loop->body().lastBlock();
    if (!loop->hasContinueConstruct() || !dead_.contains(loop->continueList().lastBlock()) ||
        onlyWayInto(loop->continueTarget()) != end)
      return;
    if (end->jump())
      end->jump()->erase();
    moveNodes(loop->continueTarget(), loop->body());
    changed_ = true;
  }

  void unwrapIfNeverRepeated(Loop *loop) {
    if (loop->hasContinueConstruct()) {
      if (!dead_.contains(loop->continueTarget()))
        return;
      for (CfNode *node : loop->continueList())
        loop->continueList().remove(node);
      changed_ = true;
    }
    const Block *exit = onlyWayInto(loop->after());
    if (!exit || exit->list() != &loop->body() || !onlyWayInto(loop->header()))
      return;
    exit->jump()->erase();
    dissolveConstruct(loop, loop->body());
    changed_ = true;
  }

  const Block *onlyWayInto(const Block *block) const {
    return onlyPredecessor(cfg_, block, [&](const Block *from) { return !dead_.contains(from); });
  }

  const Cfg &cfg_;
  const DeadBlocks &dead_;
  bool changed_ = false;
};

} // namespace

bool DeadBlocks::judge(const Block *block) {
  uint32_t position = cfg_.position(block);
  bool live = position == 0;
  for (const Block *predecessor : cfg_.predecessors(block))
    live |= cfg_.position(predecessor) < position && !contains(predecessor);
  if (const auto *branch = block->prev() ? nullptr : dyn_cast<If>(block->parent()))
    if (const CfList *taken = takenBranch(*branch))
      live &= taken == block->list();
  return dead_[block->index()] = !live;
}

bool pruneControlFlow(Function &function, const Cfg &cfg, const DeadBlocks &dead, Arena &scratch) {
  if (!Pruner(cfg, dead).run())
    return false;
  mergeAdjacentBlocks(function);
  conformPhis(function, scratch);
  return true;
}

bool removeDeadControlFlow(Shader &shader) {
  bool progress = runOnFunctions(shader, [&](Function &function) {
    Scratch<> scratch(shader.limits().memoryBytes);
    Cfg cfg(function, scratch);
    DeadBlocks dead(function, cfg, scratch);
    for (const Block *block : cfg.blocks())
      dead.judge(block);
    bool changed = removeTrivialPhis(function, cfg, dead, scratch);
    return pruneControlFlow(function, cfg, dead, scratch) || changed;
  });
  return removeDeadCodeAndConstructs(shader) || progress;
}

} // namespace spirnir
