#include "passes/optimize/flow/LoopExits.h"

namespace spirnir {

bool LoopExits::scan(const Loop &loop, uint32_t maxBlocks) {
  growTable(positions_, editor_.function().numBlockIndices(), editor_.scratch());
  loop_ = &loop;
  blocks_.clear();
  breaks_.clear();
  uint32_t innerLoops = 0;
  for (Block *block = loop.header(); block != loop.after(); block = block->nextBlock()) {
    if (blocks_.size() == maxBlocks)
      return false;
    positions_[block->index()] = static_cast<uint32_t>(blocks_.size());
    blocks_.push(block);
    innerLoops -= dyn_cast<Loop>(block->prev()) != nullptr;
    if (innerLoops == 0 && endsIn(block, JumpKind::Break))
      breaks_.push(block);
    innerLoops += dyn_cast<Loop>(block->next()) != nullptr;
  }
  return true;
}

uint32_t LoopExits::position(const Block *block) const {
  uint32_t at = block->index() < positions_.size() ? positions_[block->index()] : kNone;
  return at < blocks_.size() && blocks_[at] == block ? at : kNone;
}

bool LoopExits::isUsedOutside(const Instr &value) const {
  for (const Use *use : value.uses())
    if (position(blockOfUse(*use)) == kNone)
      return true;
  return false;
}

void LoopExits::close(Instr &value) {
  outside_.clear();
  for (Use *use : value.uses())
    if (position(blockOfUse(*use)) == kNone)
      outside_.push(use);
  if (outside_.empty())
    return;

  Instr *outer = nullptr;
  if (const auto *deref = dyn_cast<DerefInstr>(&value)) {
    outer = editor_.at(Cursor::afterPhis(loop_->after()), value.wordOffset())
                .derefLike(deref, deref->numSrcs() > 0 ? deref->src(0) : nullptr,
                           deref->numSrcs() > 1 ? deref->src(1) : nullptr);
    outer->setFlags(value.flags());
  } else {
    PhiInstr *phi = editor_.at(Cursor::atStart(loop_->after()), value.wordOffset())
                        .phi(breaks_.size(), value.bitSize(), value.numComponents());
    phi->setFlags(value.flags() & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision));
    for (unsigned i = 0; i < breaks_.size(); ++i)
      phi->setIncoming(i, breaks_[i], &value);
    outer = phi;
  }
  for (Use *use : outside_)
    use->set(outer);
}

} // namespace spirnir
