#include "interpret/observe/Shadow.h"

namespace spirnir::interpret {

void ShadowObserver::startWorkgroup(Machine &machine) {
  memory_.clear();
  calls_.clear();
  for (std::vector<Tag> &tags : waves_)
    tags.clear();
  if (machine_ == &machine)
    return;
  machine_ = &machine;
  chargedWords_ = 0;
  owners_.clear();
  for (const Function *function : machine.shader.functions())
    for (const Variable *local : function->locals())
      owners_[local] = function;
}

void ShadowObserver::before(Wave &wave, const Instr &instr, bool /*computes*/) {
  if (const auto *call = dyn_cast<CallInstr>(&instr))
    for (unsigned lane : Lanes{wave.active()})
      ++calls_[{call->callee(), wave.invocation(lane)}];
}

// A copy goes through the spare rows, where initializers must find no tag.
void ShadowObserver::after(Wave &wave, const Instr &instr) {
  if (const auto *copy = dyn_cast<IntrinsicInstr>(&instr); copy && !copy->hasResult())
    for (unsigned lane : Lanes{wave.active()})
      setTag(wave, wave.machine().program.spareRows, lane, 0);
}

void ShadowObserver::copied(Wave &wave, Row to, Row from) {
  Tag *tags = tagsOf(wave);
  for (unsigned lane : Lanes{wave.active()})
    tags[to + lane] = tags[from + lane];
}

Tag *ShadowObserver::tagsOf(const Wave &wave) {
  const size_t position = wave.invocation(0) / machine_->waveSize;
  if (position >= waves_.size())
    waves_.resize(position + 1);
  if (waves_[position].empty())
    waves_[position].resize(machine_->numWords());
  return waves_[position].data();
}

Tag ShadowObserver::tagOf(const Wave &wave, Cells cells, unsigned lane) {
  const Tag *tags = tagsOf(wave);
  for (Row row : {cells.low, cells.high})
    if (row != kNone && tags[row + lane])
      return tags[row + lane];
  return 0;
}

void ShadowObserver::setTag(const Wave &wave, Cells cells, unsigned lane, Tag tag) {
  for (Row row : {cells.low, cells.high})
    if (row != kNone)
      tagsOf(wave)[row + lane] = tag;
}

Tag ShadowObserver::tagOf(const Wave &wave, const Instr *value, unsigned lane) {
  if (const auto *deref = dyn_cast<DerefInstr>(value))
    return tagOf(wave, wave.addressOf(deref).base, lane);
  for (unsigned i = 0; i < value->numComponents(); ++i)
    if (Tag tag = tagOf(wave, wave.cellsOf(value, i), lane))
      return tag;
  return 0;
}

void ShadowObserver::setTag(const Wave &wave, const Instr *value, unsigned lane, Tag tag) {
  for (unsigned i = 0; i < value->numComponents(); ++i)
    setTag(wave, wave.cellsOf(value, i), lane, tag);
}

uint64_t ShadowObserver::callOf(const Region &region, uint32_t invocation) const {
  return calls_.lookup({owners_.lookup(region.variable), invocation});
}

std::optional<Tag> ShadowObserver::tagInMemory(const Wave &wave, const MemoryAccess &access) const {
  const Region &region = machine_->memory.regionOf(access.pointer);
  const uint32_t owner = region.isPerInvocation() ? wave.invocation(access.lane) : 0;
  const uint64_t call = callOf(region, owner);
  Tag tag = 0;
  for (Pointer at = access.pointer, end = at + access.bytes; at != end;) {
    const auto word = memory_.find({at / sizeof(Word), owner});
    do {
      const unsigned byte = at % sizeof(Word);
      if (word == memory_.end() || word->second.call != call || !(word->second.written >> byte & 1))
        return std::nullopt;
      tag = tag ? tag : word->second.tags[byte];
      ++at;
    } while (at != end && at % sizeof(Word));
  }
  return tag;
}

void ShadowObserver::setTagInMemory(const Wave &wave, const MemoryAccess &access, Tag tag) {
  const Region &region = machine_->memory.regionOf(access.pointer);
  const uint32_t owner = region.isPerInvocation() ? wave.invocation(access.lane) : 0;
  const uint64_t call = callOf(region, owner);
  for (Pointer at = access.pointer, end = at + access.bytes; at != end;) {
    TaggedWord &word = memory_[{at / sizeof(Word), owner}];
    if (word.call != call)
      word = {.call = call};
    do {
      word.tags[at % sizeof(Word)] = tag;
      word.written |= 1 << at % sizeof(Word);
      ++at;
    } while (at != end && at % sizeof(Word));
  }
  for (; chargedWords_ < memory_.size(); ++chargedWords_)
    machine_->budget.allocate(2 * (sizeof(WordKey) + sizeof(TaggedWord)));
}

} // namespace spirnir::interpret
