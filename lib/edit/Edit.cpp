#include "edit/Edit.h"
#include "analysis/Cfg.h"
#include "analysis/Tree.h"
#include "support/Failure.h"

namespace spirnir {
namespace {

Instr *undefLike(Function &function, const Instr *value) {
  return Builder(function, Cursor::afterPhis(function.startBlock()))
      .undef(value->bitSize(), value->numComponents());
}

/// What a phi took from a block, before its sources were rearranged.
struct Incoming {
  const PhiInstr *phi;
  Instr *value;
};

void conformPhi(Function &function, const Cfg &cfg, PhiInstr *phi, std::span<Incoming> incoming) {
  for (unsigned i = 0; i < phi->numSrcs(); ++i)
    incoming[phi->predecessor(i)->index()] = {phi, phi->src(i)};

  std::span<Block *const> predecessors = cfg.predecessors(phi->block());
  PhiInstr *result = phi;
  if (predecessors.size() > phi->numSrcs()) {
    Builder builder(function);
    builder.setCursorBefore(phi);
    result = builder.phi(predecessors.size(), phi->bitSize(), phi->numComponents());
    result->setFlags(phi->flags());
  } else {
    phi->truncate(static_cast<unsigned>(predecessors.size()));
  }

  Instr *undef = nullptr;
  unsigned position = 0;
  for (Block *predecessor : predecessors) {
    auto [owner, value] = incoming[predecessor->index()];
    if (owner != phi || !value->block() || !cfg.isReachable(predecessor))
      value = undef = undef ? undef : undefLike(function, phi);
    result->setIncoming(position++, predecessor, value);
  }
  if (result != phi)
    replaceInstr(phi, result);
}

/// The if that ends a continue construct, if it holds the loop's exit and the block is in or
/// after it.
If *finalExitAround(const Block *block) {
  auto *branch = dyn_cast<If>(block->prev() ? block->prev() : block->parent());
  return branch && endsContinueConstruct(*branch) ? branch : nullptr;
}

} // namespace

Cursor beforeLeaving(Block *block) {
  If *exit = finalExitAround(block);
  return Cursor::atEnd(exit ? exit->before() : block);
}

void setJump(Builder &builder, Block *block, JumpKind kind) {
  if (JumpInstr *old = block->jump()) {
    builder.setWordOffset(old->wordOffset());
    old->erase();
  }
  builder.setCursor({block, nullptr});
  builder.jump(kind);
}

void moveNodes(CfNode *first, CfList &to, CfNode *before) {
  for (CfNode *node : NodeRange<CfNode, detail::next<CfNode>>(first)) {
    node->list()->remove(node);
    to.insertBefore(before, node);
  }
}

void removeConstruct(Construct *node) {
  if (auto *branch = dyn_cast<If>(node))
    branch->conditionUse().set(nullptr);
  node->list()->remove(node);
}

void dissolveConstruct(Construct *node, CfList &contents) {
  moveNodes(contents.firstBlock(), *node->list(), node);
  removeConstruct(node);
}

void mergeBlocks(Block *head, Block *tail) {
  Instr *front = tail->instrs().front();
  for (Instr *instr : head->instrs())
    instr->moveTo(tail, front);
  head->list()->remove(head);
}

// Going backwards moves each instruction once.
void mergeAdjacentBlocks(Function &function) {
  for (Block *block = function.body().lastBlock(); block; block = block->prevBlock())
    while (auto *head = dyn_cast<Block>(block->prev())) {
      if (head->jump()) {
        block->list()->remove(block);
        block = head;
      } else {
        mergeBlocks(head, block);
      }
    }
}

void dissolvePhis(Function &function, Block *block) {
  while (auto *phi = dyn_cast<PhiInstr>(block->instrs().front()))
    replaceInstr(phi, phi->numSrcs() ? phi->src(0) : undefLike(function, phi));
}

void conformPhis(Function &function, Arena &scratch) {
  Cfg cfg(function, scratch);
  std::span<Incoming> incoming = scratch.filled<Incoming>(function.numBlockIndices());
  for (Block *block : cfg.blocks())
    for (Instr *instr : block->instrs()) {
      if (!isa<PhiInstr>(instr))
        break;
      conformPhi(function, cfg, cast<PhiInstr>(instr), incoming);
    }
}

void checkNestingLimit(const Function &function, Arena &scratch) {
  uint32_t limit = function.shader().limits().controlFlowNesting;
  if (function.numBlockIndices() <= limit)
    return;
  std::span<uint32_t> depths = scratch.uninitialized<uint32_t>(function.numBlockIndices());
  for (const Block *block : function.blocks()) {
    const auto *owner = cast<Construct>(block->parent());
    depths[block->index()] = owner ? depths[owner->before()->index()] + 1 : 0;
    if (depths[block->index()] > limit)
      failLimit("the nesting of ifs and loops", "control-flow-nesting", limit);
  }
}

void checkInstructionLimit(const Shader &shader) {
  uint64_t everMade = 0;
  for (const Function *function : shader.functions())
    everMade += function->numInstrIndices();
  uint32_t limit = shader.limits().instructions;
  if (everMade > limit && shader.countInstructions() > limit)
    failLimit("the size of the lowered shader", "instructions", limit);
}

} // namespace spirnir
