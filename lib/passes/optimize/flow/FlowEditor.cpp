#include "passes/optimize/flow/FlowEditor.h"

#include "edit/RepairDominance.h"
#include "ir/OpTraits.h"
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

/// Far below the 1,023 levels that every driver must take. It also bounds the recursion of
/// JumpRemover, and how often nested loops have their code walked.
constexpr uint32_t kMaxNewDepth = 128;

void removeUnreachableCode(Function &function, Arena &scratch) {
  Cfg cfg(function, scratch);
  DeadBlocks dead(function, cfg, scratch);
  for (const Block *block : cfg.blocks())
    dead.judge(block);
  removeTrivialPhis(function, cfg, dead, scratch);
  pruneControlFlow(function, cfg, dead, scratch);
}

} // namespace

bool FlowEditor::run(Shader &shader, Pass pass) {
  return runOnFunctions(shader, [&](Function &function) {
    return !onlyBlock(function.body()) && run(function, pass);
  });
}

bool FlowEditor::runOnLoops(Shader &shader, Pass pass) {
  return runOnFunctions(
      shader, [&](Function &function) { return hasLoop(function) && run(function, pass); });
}

bool FlowEditor::run(Function &function, Pass pass) {
  Scratch<16384> scratch(function.shader().limits().memoryBytes);
  FlowEditor editor(function, scratch);
  bool pruned = !editor.survey();
  if (pruned) {
    removeUnreachableCode(function, scratch);
    editor.survey();
  }
  pruned |= editor.dissolvedPhis_;
  if (!pass(editor))
    return pruned;
  conformPhis(function, scratch);
  if (editor.addedPaths_)
    repairDominance(function, scratch);
  return true;
}

// Most runs of a pass find nothing to do, so this one walk stands in for a Cfg.
bool FlowEditor::survey() {
  isReachable_ = scratch_.filled<bool>(function().numBlockIndices());
  constructs_.clear();
  ArenaVector<const Loop *> loops(scratch_, 8);
  loops.push(nullptr);
  auto reach = [&](const Block *block) { isReachable_[block->index()] = true; };
  reach(function().startBlock());

  bool isAllReachable = true;
  uint32_t depth = 0;
  for (Block *block = function().startBlock(); block; block = block->nextBlock()) {
    auto *next = cast<Construct>(block->next());
    const bool isReachable = isReachable_[block->index()];
    if (block->prev()) {
      --depth;
      loops.truncate(loops.size() - (block->prev() == loops.back()));
    } else if (isReachable && hasPhis(*block) && !dyn_cast<Loop>(block->parent())) {
      // Such a phi has one source, and would be in the way of every merge.
      dissolvePhis(function(), block);
      dissolvedPhis_ = true;
    }
    if (!isReachable) {
      isAllReachable &= block->instrs().empty() && !next && block->prev();
    } else if (next && !block->jump()) {
      reach(next->firstList().firstBlock());
      if (isa<If>(next))
        reach(next->secondList().firstBlock());
    } else if (const Block *target = targetOf(*block, loops.back())) {
      reach(target);
    }
    if (next) {
      constructs_.push({next, depth++});
      if (isa<Loop>(next))
        loops.push(cast<Loop>(next));
    }
  }
  return isAllReachable;
}

uint32_t FlowEditor::maxDepth() const {
  return std::min(kMaxNewDepth, function().shader().limits().controlFlowNesting);
}

bool FlowEditor::goesOn(const CfList &list) const {
  const Block *last = list.lastBlock();
  return !last->jump() && (last->index() >= isReachable_.size() || isReachable_[last->index()]);
}

Builder &FlowEditor::at(Cursor cursor, uint32_t wordOffset) {
  builder_.setCursor(cursor);
  builder_.setWordOffset(wordOffset);
  builder_.setAluFlags({});
  return builder_;
}

Instr *FlowEditor::boolean(bool value) {
  Instr *&constant = booleans_[value];
  if (!constant || !constant->block())
    constant = Builder(function(), Cursor::atStart(function().startBlock())).immBool(value);
  return constant;
}

Instr *FlowEditor::undefLike(const Instr *value) {
  return Builder(function(), Cursor::atStart(function().startBlock()))
      .undef(value->bitSize(), value->numComponents());
}

Instr *FlowEditor::incoming(const PhiInstr &phi, const Block *from) {
  Instr *value = phi.incoming(from);
  return value ? value : undefLike(&phi);
}

Instr *FlowEditor::join(If *branch, Instr *thenValue, Instr *elseValue, const Instr *model) {
  if (thenValue == elseValue)
    return thenValue;
  PhiInstr *phi = at(Cursor::atStart(branch->after()), model->wordOffset())
                      .phi(2, model->bitSize(), model->numComponents());
  phi->setFlags(model->flags() & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision));
  phi->setIncoming(0, branch->thenList().lastBlock(), thenValue);
  phi->setIncoming(1, branch->elseList().lastBlock(), elseValue);
  return phi;
}

If *FlowEditor::createIf(Instr *condition, uint32_t wordOffset) {
  If *branch = function().createIf(condition, wordOffset);
  branch->thenList().append(function().createBlock());
  branch->elseList().append(function().createBlock());
  return branch;
}

void FlowEditor::dissolvePhisAfter(If *branch, const CfList &taken) {
  for (PhiInstr *phi : phisOf(branch->after()))
    replaceInstr(phi, incoming(*phi, taken.lastBlock()));
}

void swapBranches(If &branch) {
  CfList held(nullptr);
  moveNodes(branch.thenList().firstBlock(), held);
  moveNodes(branch.elseList().firstBlock(), branch.thenList());
  moveNodes(held.firstBlock(), branch.elseList());
}

void renamePredecessor(const Block *successor, const Block *from, Block *to) {
  for (PhiInstr *phi : phisOf(successor))
    for (unsigned i = 0; i < phi->numSrcs(); ++i)
      if (phi->predecessor(i) == from)
        phi->setPredecessor(i, to);
}

bool resistsPhis(const Instr &value) {
  if (value.numComponents() <= Swizzle::kLanes && !isa<CallInstr>(&value) &&
      !has(&value, IntrinsicTrait::Derives | IntrinsicTrait::Distinct))
    return false;
  return llvm::any_of(value.uses(), [&](const Use *use) {
    return blockOfUse(*use) != value.block() || dyn_cast<DerefInstr>(use->user());
  });
}

} // namespace spirnir
