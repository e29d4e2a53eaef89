// A return after which nothing would run is dropped. A guard, `if (c) { ...; return } rest`, comes
// to that once the rest is in the other branch. With any other return, the body goes in a loop of
// one trip, and every return is a break out of it.
#include "analysis/Cfg.h"
#include "edit/BreakRelay.h"
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"

#include <algorithm>

namespace spirnir {
namespace {

/// Each guard nests the rest one deeper, and moves all of it.
constexpr size_t kMaxGuards = 16;

bool isLastAndEmpty(const Block *block) { return !block->next() && block->instrs().empty(); }

/// Whether control that falls out of the list reaches the function's end with nothing to do.
bool isTail(const CfList *list) {
  while (const CfNode *owner = list->owner()) {
    if (!isa<If>(owner) || !isLastAndEmpty(cast<If>(owner)->after()))
      return false;
    list = owner->list();
  }
  return true;
}

/// Whether the block is a whole list, and its values are used nowhere else.
bool isSelfContained(const Block *block) {
  for (const Instr *instr : block->instrs())
    for (const Use *use : instr->uses())
      if (blockOfUse(*use) != block)
        return false;
  return !block->prev();
}

void sinkRestOfGuard(Function &function, const Block *returning) {
  auto *guard = dyn_cast<If>(returning->parent());
  if (!guard || isLastAndEmpty(guard->after()) || !isTail(guard->list()))
    return;
  // The rest must not move ahead of a value that an unreachable part of it uses.
  bool returnsFromElse = returning->list() == &guard->elseList();
  CfList &other = returnsFromElse ? guard->thenList() : guard->elseList();
  Block *end = other.lastBlock(), *rest = guard->after();
  if (end->jump() || (returnsFromElse && !isSelfContained(returning)))
    return;
  dissolvePhis(function, rest);
  moveNodes(rest, other);
  mergeBlocks(end, rest);
  guard->list()->append(function.createBlock());
}

void breakOutOfOneTripLoop(Function &function, std::span<Block *const> returning, Arena &scratch) {
  // Each loop that a return leaves, once.
  Cfg cfg(function, scratch);
  std::span<bool> isLeft = scratch.filled<bool>(cfg.blocks().size());
  ArenaVector<Loop *> left(scratch);
  for (const Block *block : returning)
    for (Loop *loop = cfg.loop(block); loop && !isLeft[cfg.position(loop->header())];
         loop = cfg.loop(loop->before())) {
      isLeft[cfg.position(loop->header())] = true;
      left.push(loop);
    }

  uint32_t firstNewInstr = function.numInstrIndices();
  Builder builder(function);
  for (Block *block : returning)
    setJump(builder, block, JumpKind::Break);
  if (Block *last = function.body().lastBlock(); !last->jump())
    setJump(builder, last, JumpKind::Break);

  Loop *wrapper = function.createLoop();
  moveNodes(function.startBlock(), wrapper->body());
  function.body().append(function.createBlock());
  function.body().append(wrapper);
  function.body().append(function.createBlock());

  BreakRelay relay(function, scratch);
  for (Loop *loop : left)
    relay.addAfter(loop);
  relay.finish([&](const JumpInstr *jump) { return jump->index() >= firstNewInstr; });
}

} // namespace

bool lowerReturns(Function &function) {
  Scratch<> scratch(function.shader().limits().memoryBytes);
  ArenaVector<Block *> returning(scratch);
  for (Block *block : function.blocks())
    if (endsIn(block, JumpKind::Return))
      returning.push(block);
  if (returning.empty())
    return false;

  if (returning.size() <= kMaxGuards)
    for (const Block *block : returning)
      sinkRestOfGuard(function, block);
  if (std::ranges::all_of(returning, isTail, &Block::list)) {
    for (const Block *block : returning)
      block->jump()->erase();
  } else {
    breakOutOfOneTripLoop(function, returning.from(0), scratch);
  }
  checkNestingLimit(function, scratch);
  return true;
}

bool lowerReturns(Shader &shader) {
  return runOnFunctions(shader, [](Function &function) { return lowerReturns(function); });
}

} // namespace spirnir
