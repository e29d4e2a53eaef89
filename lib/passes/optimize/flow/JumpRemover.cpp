#include "passes/optimize/flow/JumpRemover.h"

#include <algorithm>

namespace spirnir {
namespace {

/// Whether the block holds nothing but phis, and perhaps a jump of the given kind, and is the last.
bool hasNothingToRun(const Block *block, JumpKind kind) {
  const Instr *first = block->firstNonPhi();
  return !block->next() && (!first || (first == block->jump() && endsIn(block, kind)));
}

bool allFitInPhis(const Loop &loop) {
  const Block *end = loop.body().lastBlock()->nextBlock();
  for (const Block *block = loop.header(); block != end; block = block->nextBlock())
    for (const Instr *instr : block->instrs())
      if (resistsPhis(*instr))
        return false;
  return true;
}

} // namespace

bool JumpRemover::unwrap(FlowEditor::Nested at) {
  auto *loop = cast<Loop>(at.node);
  if (loop->hasContinueConstruct() || editor_.goesOn(loop->body()) ||
      at.depth >= editor_.maxDepth())
    return false;
  kind_ = JumpKind::Break;
  target_ = loop->after();
  Survey found = survey(loop->body(), editor_.maxDepth());
  if (found.goesOn || found.continues || !canRemove(at, found, true))
    return false;

  Block *before = loop->before(), *header = loop->header(), *after = loop->after();
  for (PhiInstr *phi : phisOf(header))
    replaceInstr(phi, phi->incoming(before));
  Instr **value = removeFrom(loop->body(), std::nullopt).values.data();
  for (PhiInstr *phi : phisOf(after))
    replaceInstr(phi, *value++);

  Block *last = loop->body().lastBlock();
  dissolveConstruct(loop, loop->body());
  // With no break at all, the body ends the invocation, and the block after it is empty.
  last->jump() ? after->list()->remove(after) : mergeBlocks(last, after);
  mergeBlocks(before, cast<Block>(before->next()));
  return true;
}

JumpRemover::Continues JumpRemover::removeContinues(FlowEditor::Nested at, bool mayAddFlags) {
  auto *loop = cast<Loop>(at.node);
  if (at.depth >= editor_.maxDepth())
    return Continues::Kept;
  kind_ = JumpKind::Continue;
  Block *target = loop->continueTarget();
  target_ = target;
  Survey found = survey(loop->body(), editor_.maxDepth());
  if (found.height > editor_.maxDepth() || (found.continues && !canRemove(at, found, mayAddFlags)))
    return Continues::Kept;
  if (!found.continues && !loop->hasContinueConstruct())
    return Continues::None;

  Values atEnd = found.goesOn ? valuesFrom(loop->body().lastBlock()) : Values();
  if (found.continues)
    atEnd = removeFrom(loop->body(), found.goesOn ? std::optional(atEnd) : std::nullopt).values;
  Block *last = loop->body().lastBlock();
  Instr **value = atEnd.data();
  for (PhiInstr *phi : phisOf(target)) {
    if (loop->hasContinueConstruct()) {
      replaceInstr(phi, *value++);
      continue;
    }
    Instr *first = phi->incoming(loop->before());
    phi->setIncoming(0, loop->before(), first);
    phi->setIncoming(1, last, *value++);
    phi->truncate(2);
  }
  if (loop->hasContinueConstruct()) {
    moveNodes(target, loop->body());
    mergeBlocks(last, target);
  }
  return Continues::Removed;
}

uint32_t JumpRemover::jumpsIn(const Survey &found) const {
  return kind_ == JumpKind::Break ? found.breaks : found.continues;
}

bool JumpRemover::canRemove(FlowEditor::Nested loop, const Survey &found, bool mayAddFlags) const {
  // Each fork nests what follows it one deeper.
  return loop.depth + 1 + found.height + found.forks <= editor_.maxDepth() &&
         (found.flagless || (mayAddFlags && allFitInPhis(*cast<Loop>(loop.node))));
}

/// With no room left, it gives a height that is too great and looks no further.
JumpRemover::Survey JumpRemover::survey(const CfList &list, uint32_t room) const {
  Survey all;
  for (const CfNode *node : list) {
    if (const auto *block = dyn_cast<Block>(node)) {
      all.breaks += endsIn(block, JumpKind::Break);
      all.continues += endsIn(block, JumpKind::Continue);
      all.goesOn &= !block->jump();
    } else if (room == 0) {
      return {.height = 1};
    } else if (const auto *loop = dyn_cast<Loop>(node)) {
      Survey body = survey(loop->body(), room - 1), rest = survey(loop->continueList(), room - 1);
      all.height = std::max({all.height, body.height + 1, rest.height + 1});
      all.goesOn &= body.breaks + rest.breaks > 0;
    } else {
      Survey one = survey(*cast<If>(node), room);
      all.breaks += one.breaks;
      all.continues += one.continues;
      all.forks += one.forks;
      all.height = std::max(all.height, one.height);
      all.goesOn &= one.goesOn;
      all.funnels &= one.funnels;
      all.flagless &=
          one.funnels || (one.flagless && hasNothingToRun(cast<If>(node)->after(), kind_));
    }
  }
  return all;
}

JumpRemover::Survey JumpRemover::survey(const If &branch, uint32_t room) const {
  Survey a = survey(branch.thenList(), room - 1), b = survey(branch.elseList(), room - 1);
  Survey both{.breaks = a.breaks + b.breaks,
              .continues = a.continues + b.continues,
              .height = std::max(a.height, b.height) + 1,
              .goesOn = a.goesOn || b.goesOn};
  if (jumpsIn(both)) {
    both.forks = a.forks + b.forks + 1;
    both.flagless = a.flagless && b.flagless;
    both.funnels = !(a.goesOn && b.goesOn) && (a.goesOn ? a.funnels : a.flagless) &&
                   (b.goesOn ? b.funnels : b.flagless);
  }
  return both;
}

/// With `atEnd`, to come to the list's end is as good as a jump that brings those values.
JumpRemover::Outcome JumpRemover::removeFrom(CfList &list, std::optional<Values> atEnd) {
  for (CfNode *node : list) {
    auto *branch = dyn_cast<If>(node);
    if (!branch)
      continue;
    Survey onThen = survey(branch->thenList(), editor_.maxDepth());
    Survey onElse = survey(branch->elseList(), editor_.maxDepth());
    if (!jumpsIn(onThen) && !jumpsIn(onElse))
      continue;
    if (onThen.goesOn != onElse.goesOn) {
      CfList &open = branchOf(*branch, onThen.goesOn);
      // The values may be phis after the if, which go now.
      if (atEnd)
        atEnd = valuesBefore(*branch, open, *atEnd);
      sinkRest(branch, open);
    }
    Block *after = branch->after();
    if (!hasNothingToRun(after, kind_))
      return guardRest(branch, removeFrom(branch, std::nullopt), atEnd);
    if (after->jump()) {
      atEnd = valuesFrom(after);
      after->jump()->erase();
    }
    return removeFrom(branch, atEnd);
  }
  return finishAt(list.lastBlock(), atEnd);
}

JumpRemover::Outcome JumpRemover::removeFrom(If *branch, std::optional<Values> atEnd) {
  std::optional<Values> atThenEnd, atElseEnd;
  if (atEnd) {
    atThenEnd = valuesBefore(*branch, branch->thenList(), *atEnd);
    atElseEnd = valuesBefore(*branch, branch->elseList(), *atEnd);
    // Only the jumps' target had a use for these.
    for (PhiInstr *phi : phisOf(branch->after()))
      phi->erase();
  }
  Outcome onThen = removeFrom(branch->thenList(), atThenEnd);
  return join(branch, onThen, removeFrom(branch->elseList(), atElseEnd));
}

/// Of a list whose only jump to remove, if any, is at its end.
JumpRemover::Outcome JumpRemover::finishAt(Block *last, std::optional<Values> atEnd) {
  if (endsIn(last, kind_)) {
    last->jump()->erase();
    return {.jumped = true, .values = valuesFrom(last)};
  }
  if (!survey(*last->list(), editor_.maxDepth()).goesOn)
    return {};
  return atEnd ? Outcome{.jumped = true, .values = *atEnd} : Outcome{.stayed = true};
}

/// Puts what follows the if under `if (!flag)`.
JumpRemover::Outcome JumpRemover::guardRest(If *branch, const Outcome &outcome,
                                            std::optional<Values> atEnd) {
  assert(outcome.flag && "with paths of one sort only, the rest has moved into a branch");
  editor_.notePathAdded();
  Block *rest = branch->after(), *joined = editor_.function().createBlock();
  for (PhiInstr *phi : phisOf(rest))
    phi->moveTo(joined);
  If *guard = editor_.createIf(outcome.flag, branch->wordOffset());
  rest->list()->insertBefore(rest, joined);
  rest->list()->insertBefore(rest, guard);
  sinkRest(guard, guard->elseList());
  return join(guard, {.jumped = true, .values = outcome.values},
              removeFrom(guard->elseList(), atEnd));
}

/// Moves all that follows the if to the end of one of its branches.
void JumpRemover::sinkRest(If *branch, CfList &into) {
  editor_.dissolvePhisAfter(branch, into);
  CfList &list = *branch->list();
  Block *end = into.lastBlock(), *rest = branch->after(), *oldLast = list.lastBlock();
  moveNodes(rest, into);
  mergeBlocks(end, rest);
  list.append(editor_.function().createBlock());
  if (const auto *owner = dyn_cast<If>(list.owner()))
    renamePredecessor(owner->after(), oldLast, list.lastBlock());
}

JumpRemover::Outcome JumpRemover::join(If *branch, const Outcome &onThen, const Outcome &onElse) {
  if (!onThen.stayed && !onThen.jumped)
    return onElse;
  if (!onElse.stayed && !onElse.jumped)
    return onThen;
  Outcome both{.stayed = onThen.stayed || onElse.stayed, .jumped = onThen.jumped || onElse.jumped};
  if (both.stayed && both.jumped) {
    auto flagOf = [&](const Outcome &side) {
      return side.flag ? side.flag : editor_.boolean(side.jumped);
    };
    both.flag = editor_.join(branch, flagOf(onThen), flagOf(onElse), editor_.boolean(true));
  }
  if (!both.jumped)
    return both;
  both.values = editor_.scratch().copy<Instr *>(onThen.jumped ? onThen.values : onElse.values);
  size_t position = 0;
  for (const PhiInstr *phi : phisOf(target_)) {
    auto valueOf = [&](const Outcome &side) {
      return side.jumped ? side.values[position] : editor_.undefLike(phi);
    };
    Instr *thenValue = valueOf(onThen);
    both.values[position] = editor_.join(branch, thenValue, valueOf(onElse), phi);
    ++position;
  }
  return both;
}

JumpRemover::Values JumpRemover::valuesFrom(const Block *block) {
  ArenaVector<Instr *> values(editor_.scratch());
  for (const PhiInstr *phi : phisOf(target_))
    values.push(editor_.incoming(*phi, block));
  return values.from(0);
}

/// What values that are needed after an if are at the end of one of its branches.
JumpRemover::Values JumpRemover::valuesBefore(const If &branch, const CfList &side, Values after) {
  Values before = editor_.scratch().copy<Instr *>(after);
  for (Instr *&value : before)
    if (const auto *phi = dyn_cast<PhiInstr>(value); phi && phi->block() == branch.after())
      value = editor_.incoming(*phi, side.lastBlock());
  return before;
}

} // namespace spirnir
