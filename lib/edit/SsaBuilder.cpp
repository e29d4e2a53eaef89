#include "edit/SsaBuilder.h"

#include <algorithm>

namespace spirnir {
namespace {

Instr *valueOf(Instr *definition) {
  return definition->hasResult() ? definition : definition->src(1);
}

} // namespace

void SsaBuilder::addStore(Slot &slot, IntrinsicInstr *store) {
  if (slot.lastStoreIn(store->block())) {
    slot.latest_->store = store;
    return;
  }
  slot.latest_ = scratch_.make<Slot::Exit>(Slot::Exit{store, slot.latest_});
  ++slot.numExits_;
}

Instr *SsaBuilder::valueAtStart(Slot &slot, Block *block) {
  if (!slot.latest_ || block == function_.startBlock())
    return undef(slot);
  if (!cfg_)
    analyze();
  return valueOf(definitionAt(slot, block, false));
}

void SsaBuilder::finish() {
  while (!unfilled_.empty()) {
    auto [phi, slot] = unfilled_.pop();
    unsigned position = 0;
    for (Block *predecessor : cfg_->predecessors(phi->block()))
      phi->setIncoming(position++, predecessor, valueOf(definitionAt(*slot, predecessor, true)));
  }
}

void SsaBuilder::analyze() {
  const Cfg &cfg = cfg_.emplace(function_, scratch_);
  Dominance dominance(cfg, scratch_);
  ancestors_ = scratch_.uninitialized<Ancestors>(cfg.blocks().size());
  ancestors_[0] = {};
  for (uint32_t i = 1; i < ancestors_.size(); ++i)
    if (const Block *dominator = dominance.immediateDominator(cfg.blocks()[i])) {
      uint32_t parent = cfg.position(dominator);
      const Ancestors &near = ancestors_[parent], &far = ancestors_[near.jump];
      bool equalSpans = near.depth - far.depth == far.depth - ancestors_[far.jump].depth;
      ancestors_[i] = {parent, equalSpans ? far.jump : parent, near.depth + 1};
    }
}

std::span<const SsaBuilder::Slot::Placed> SsaBuilder::placedStores(Slot &slot) {
  if (!slot.placed_) {
    slot.placed_ = scratch_.uninitialized<Slot::Placed>(slot.numExits_).data();
    Slot::Placed *end = slot.placed_ + slot.numExits_;
    for (const Slot::Exit *exit = slot.latest_; exit; exit = exit->earlier)
      *--end = {exit->store, cfg_->position(exit->store->block())};
  }
  return {slot.placed_, slot.numExits_};
}

Instr *SsaBuilder::definitionAt(Slot &slot, Block *block, bool atEnd) {
  if (!cfg_->isReachable(block))
    return undef(slot);
  std::span<const Slot::Placed> stores = placedStores(slot);
  Instr *found = nullptr;
  // Each round finds the answer, or goes back to the end of the only block that leads here.
  for (; !found; atEnd = true) {
    uint32_t position = cfg_->position(block);
    auto next = std::ranges::lower_bound(stores, position, {}, &Slot::Placed::position);
    if (atEnd && next != stores.end() && next->position == position) {
      found = next->store;
      break;
    }
    const Slot::Placed *previous = next == stores.begin() ? nullptr : &next[-1];
    Block *join = next == stores.end() ? nullptr
                                       : headerOfLoopAround(block, next->position,
                                                            previous ? previous->position + 1 : 0);
    if (!join) {
      if (!previous) {
        found = undef(slot);
        break;
      }
      uint32_t highest = highestDominatorAfter(position, previous->position);
      if (ancestors_[highest].parent == previous->position) {
        found = previous->store;
        break;
      }
      join = cfg_->blocks()[highest];
    }
    found = *passed_.push(&slot.known_.at(cfg_->position(join), scratch_));
    if (found)
      break;
    block =
        onlyPredecessor(*cfg_, join, [&](const Block *from) { return cfg_->isReachable(from); });
    if (!block)
      found = phi(slot, join);
  }
  while (!passed_.empty())
    *passed_.pop() = found;
  return found;
}

/// Of the innermost loop that holds the block and a later position, unless it starts too early.
Block *SsaBuilder::headerOfLoopAround(const Block *block, uint32_t later, uint32_t earliest) const {
  for (Loop *loop = cfg_->loop(block); loop && cfg_->position(loop->header()) >= earliest;
       loop = cfg_->loop(loop->before()))
    if (later < cfg_->position(loop->after()))
      return loop->header();
  return nullptr;
}

uint32_t SsaBuilder::highestDominatorAfter(uint32_t position, uint32_t floor) const {
  for (;;) {
    const Ancestors &above = ancestors_[position];
    if (above.parent <= floor)
      return position;
    position = above.jump > floor ? above.jump : above.parent;
  }
}

Instr *SsaBuilder::undef(Slot &slot) {
  if (!slot.undef_)
    slot.undef_ = Builder(function_, Cursor::afterPhis(function_.startBlock()))
                      .undef(slot.type->bitSize(), slot.type->numComponents());
  return slot.undef_;
}

Instr *SsaBuilder::phi(Slot &slot, Block *block) {
  Builder builder(function_, Cursor::atStart(block));
  builder.setWordOffset(
      cast<Construct>(block->prev() ? block->prev() : block->parent())->wordOffset());
  PhiInstr *result = builder.phi(cfg_->predecessors(block).size(), slot.type->bitSize(),
                                 slot.type->numComponents());
  result->setFlags(slot.phiFlags);
  unfilled_.push({result, &slot});
  return result;
}

} // namespace spirnir
