#include "edit/SsaBuilder.h"

#include <algorithm>
#include <cassert>

namespace spirnir {
namespace {

Instr *valueOf(Instr *definition) {
  return definition->hasResult() ? definition : definition->src(1);
}

} // namespace

void SsaBuilder::define(Slot &slot, const Block *block, Instr *definition) {
  assert(!slot.placed_ && "a definition comes after a question about its slot");
  if (slot.lastDefinitionIn(block)) {
    slot.latest_->definition = definition;
    return;
  }
  slot.latest_ = scratch_.make<Slot::Exit>(Slot::Exit{definition, block, slot.latest_});
  ++slot.numExits_;
}

Instr *SsaBuilder::valueAtStart(Slot &slot, Block *block) {
  if (!slot.latest_ || block == function_.startBlock())
    return undef(slot);
  analyze();
  return valueOf(definitionAt(slot, block, false));
}

Instr *SsaBuilder::valueAtEnd(Slot &slot, Block *block) {
  analyze();
  return valueOf(definitionAt(slot, block, true));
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
  if (cfg_)
    return;
  const Cfg &cfg = cfg_.emplace(function_, scratch_);
  const Dominance &dominance = dominance_.emplace(cfg, scratch_);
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

std::span<const SsaBuilder::Slot::Placed> SsaBuilder::placedDefinitions(Slot &slot) {
  if (!slot.placed_) {
    slot.placed_ = scratch_.uninitialized<Slot::Placed>(slot.numExits_).data();
    Slot::Placed *end = slot.placed_ + slot.numExits_;
    for (const Slot::Exit *exit = slot.latest_; exit; exit = exit->earlier)
      *--end = {exit->definition, cfg_->position(exit->block)};
    assert(std::ranges::is_sorted(end, end + slot.numExits_, {}, &Slot::Placed::position) &&
           "definitions are added in program order");
  }
  return {slot.placed_, slot.numExits_};
}

Instr *SsaBuilder::definitionAt(Slot &slot, Block *block, bool atEnd) {
  if (!cfg_->isReachable(block))
    return undef(slot);
  std::span<const Slot::Placed> definitions = placedDefinitions(slot);
  Instr *found = nullptr;
  // Each round finds the answer, or goes back to the end of the only block that leads here.
  for (; !found; atEnd = true) {
    uint32_t position = cfg_->position(block);
    auto next = std::ranges::lower_bound(definitions, position, {}, &Slot::Placed::position);
    if (atEnd && next != definitions.end() && next->position == position) {
      found = next->definition;
      break;
    }
    const Slot::Placed *previous = next == definitions.begin() ? nullptr : &next[-1];
    Block *join = nullptr;
    if (next != definitions.end() && slot.outlivesTrip)
      join = headerOfLoopAround(block, next->position, previous ? previous->position + 1 : 0);
    if (!join) {
      if (!previous) {
        found = undef(slot);
        break;
      }
      uint32_t highest = highestDominatorAfter(position, previous->position);
      if (ancestors_[highest].parent == previous->position) {
        found = previous->definition;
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
                      .undef(slot.bitSize_, slot.numComponents_);
  return slot.undef_;
}

Instr *SsaBuilder::phi(Slot &slot, Block *block) {
  Builder builder(function_, Cursor::atStart(block));
  builder.setWordOffset(
      cast<Construct>(block->prev() ? block->prev() : block->parent())->wordOffset());
  PhiInstr *result =
      builder.phi(cfg_->predecessors(block).size(), slot.bitSize_, slot.numComponents_);
  result->setFlags(slot.phiFlags);
  unfilled_.push({result, &slot});
  return result;
}

} // namespace spirnir
