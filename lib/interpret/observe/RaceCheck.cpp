#include "interpret/observe/RaceCheck.h"

#include "ir/Modes.h"
#include "ir/OpTraits.h"

#include "llvm/ADT/STLExtras.h"

namespace spirnir::interpret {

bool RaceCheck::Clock::covers(uint64_t invocation, Time time) const {
  return time < all_ || llvm::any_of(
                            parties_,
                            [&](const auto &entry) {
                              return time < entry.second && entry.first.first <= invocation &&
                                     invocation <= entry.first.last;
                            });
}

void RaceCheck::Clock::advance(Party party, Time time) {
  if (time <= all_)
    return;
  for (auto &[known, until] : parties_)
    if (known == party) {
      until = std::max(until, time);
      return;
    }
  parties_.emplace_back(party, time);
  if (parties_.size() > kMostParties) {
    advanceAll(llvm::min_element(parties_, llvm::less_second())->second);
    llvm::erase_if(parties_, [&](const auto &entry) { return entry.second <= all_; });
  }
}

void RaceCheck::Clock::join(const Clock &other) {
  advanceAll(other.all_);
  for (auto [party, time] : other.parties_)
    advance(party, time);
}

// The stages of a draw take turns, and are taken to be in order.
void RaceCheck::startWorkgroup(Machine &machine) {
  if (machine_ != &machine) {
    machine_ = &machine;
    histories_[Buffers].clear();
    published_.clear();
    chargedWords_ = 0;
    firstInvocation_ = 0;
  }
  firstInvocation_ += machine.grid.invocations;
  histories_[Shared].clear();
  workgroup_ = {};
  knowledge_.assign(size_t{machine.grid.invocations} * NumSpaces, {});
}

bool RaceCheck::orders(const IntrinsicInstr &instr, Space space) {
  // An atomic always orders the memory that it is in, so take it to order both.
  return instr.hasResult() || instr.numSrcs() ||
         instr.flagsAttr<MemoryClass>(Attr::MemoryModes)
             .has(space == Shared ? MemoryClass::Shared : MemoryClass::Buffer);
}

void RaceCheck::release(const IntrinsicInstr &instr, uint32_t invocation) {
  for (Space space : {Buffers, Shared})
    if (orders(instr, space)) {
      Knowledge &own = knowledgeOf(invocation, space);
      own.released = own.acquired;
      own.released.join(workgroup_[space]);
      own.released.advance({firstInvocation_ + invocation, firstInvocation_ + invocation}, ++now_);
      own.hasReleased = true;
    }
}

void RaceCheck::acquire(const IntrinsicInstr &instr, uint32_t invocation) {
  for (Space space : {Buffers, Shared})
    if (orders(instr, space))
      knowledgeOf(invocation, space).acquired.join(knowledgeOf(invocation, space).seen);
}

/// A control barrier orders the memory that some invocation has released on its way there.
void RaceCheck::meet(uint32_t first, uint32_t count, Space space, Clock &into) {
  for (uint32_t invocation = first; invocation < first + count; ++invocation)
    if (const Knowledge &own = knowledgeOf(invocation, space); own.hasReleased) {
      into.advance({firstInvocation_ + first, firstInvocation_ + first + count - 1}, ++now_);
      into.join(own.acquired);
    }
}

void RaceCheck::barrierOpens(Machine &machine) {
  for (Space space : {Buffers, Shared})
    meet(0, machine.grid.invocations, space, workgroup_[space]);
  for (Knowledge &own : knowledge_)
    own.hasReleased = false;
}

void RaceCheck::before(Wave &wave, const Instr &instr, bool /*computes*/) {
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
  if (intrinsic && intrinsic->op() == Intrinsic::begin_invocation_interlock)
    for (Clock &clock : workgroup_)
      clock.advanceAll(UINT64_MAX);
  if (!intrinsic || intrinsic->op() != Intrinsic::barrier)
    return;
  const auto semantics = intrinsic->flagsAttr<Semantics>(Attr::MemorySemantics);
  for (unsigned lane : Lanes{wave.active()}) {
    if (semantics.has(Semantics::Acquire))
      acquire(*intrinsic, wave.invocation(lane));
    if (semantics.has(Semantics::Release))
      release(*intrinsic, wave.invocation(lane));
  }
  // Older compilers wrote GLSL's barrier() with no semantics, and it orders shared memory.
  if (intrinsic->attr<Scope>(Attr::ExecutionScope) >= Scope::Workgroup &&
      machine_->shader.memoryModel() == MemoryModel::Glsl450)
    for (unsigned lane : Lanes{wave.active()})
      knowledgeOf(wave.invocation(lane), Shared).hasReleased = true;
  if (intrinsic->attr<Scope>(Attr::ExecutionScope) != Scope::Subgroup)
    return;
  const Grid &grid = machine_->grid;
  for (unsigned start = 0; start < machine_->waveSize; start += grid.subgroupSize) {
    const LaneMask lanes = wave.active() >> start & lanesBelow(grid.subgroupSize);
    if (!lanes)
      continue;
    const uint32_t first = wave.invocation(start);
    for (Space space : {Buffers, Shared}) {
      Clock met;
      meet(first, std::min(grid.subgroupSize, grid.invocations - first), space, met);
      for (unsigned lane : Lanes{lanes})
        knowledgeOf(first + lane, space).acquired.join(met);
    }
  }
}

void RaceCheck::handOver(const IntrinsicInstr &instr, uint32_t invocation, uint64_t address,
                         bool writes) {
  const auto semantics = instr.flagsAttr<Semantics>(Attr::MemorySemantics);
  if (writes && semantics.has(Semantics::Release))
    release(instr, invocation);
  for (Space space : {Buffers, Shared}) {
    Knowledge &own = knowledgeOf(invocation, space);
    if (writes)
      published_[address][space].join(own.released);
    else if (auto found = published_.find(address); found != published_.end())
      own.seen.join(found->second[space]);
  }
  if (!writes && semantics.has(Semantics::Acquire))
    acquire(instr, invocation);
}

std::optional<RaceCheck::Record> RaceCheck::admit(History &history, const Record &access,
                                                  Space space) {
  const Clock &own = knowledgeOf(access.invocation - firstInvocation_, space).acquired;
  auto isOrdered = [&](const Record &earlier) {
    return earlier.invocation == access.invocation ||
           workgroup_[space].covers(earlier.invocation, earlier.time) ||
           own.covers(earlier.invocation, earlier.time);
  };
  // No order of two stores of the same bits gives another result.
  if (access.writes && !access.isAtomic)
    for (Record &earlier : history)
      if (earlier.writes && !earlier.isAtomic && earlier.bytes == access.bytes &&
          earlier.bits == access.bits && !isOrdered(earlier)) {
        earlier.isRepeated = true;
        return std::nullopt;
      }
  for (const Record &earlier : history)
    if (earlier.bytes & access.bytes &&
        (access.writes || (earlier.writes && !earlier.isRepeated)) &&
        !(earlier.isAtomic && access.isAtomic) && !isOrdered(earlier))
      return earlier;

  // What races with an access that this one follows and outdoes also races with this one.
  unsigned numPeers = 0;
  llvm::erase_if(history, [&](const Record &earlier) {
    if (earlier.bytes & ~access.bytes || (earlier.writes && !access.writes) ||
        (!earlier.isAtomic && access.isAtomic))
      return false;
    // Of many readers or atomics that are not in order, the first and the last are kept.
    return isOrdered(earlier) || ++numPeers > 1;
  });
  history.push_back(access);
  return std::nullopt;
}

Site RaceCheck::siteOf(const Record &record) const {
  Site site{record.function, record.instr};
  site.invocation = record.invocation % machine_->grid.invocations;
  if (!machine_->batch)
    site.workgroup = record.where;
  else if (machine_->shader.stage() == Stage::Fragment)
    site.pixel = {record.where[0], record.where[1]};
  else
    site.invocation = record.where[0];
  return site;
}

void RaceCheck::accessed(Wave &wave, const MemoryAccess &access) {
  const Place place = machine_->memory.locate(access.pointer);
  const Region &region = place.region;
  const auto *instr = dyn_cast<IntrinsicInstr>(machine_->site.instr);
  // Initializers and declarations act before the shader starts.
  if (region.isPerInvocation() || !instr || !instr->numSrcs() ||
      wave.helpers() & laneBit(access.lane))
    return;
  const auto *deref = dyn_cast<DerefInstr>(instr->src(0));
  if (std::optional<Mode> mode = deref ? deref->mode() : memoryOf(instr->op());
      mode && isReadOnly(*mode))
    return;

  const Space space = region.kind == Region::Kind::Shared || region.isPayload ? Shared : Buffers;
  const uint64_t address = region.buffer ? reinterpret_cast<uintptr_t>(region.buffer) + place.offset
                                         : access.pointer | Memory::kRobust;
  const uint32_t invocation = wave.invocation(access.lane);
  const Site site = wave.siteOf(access.lane);
  Record record{.instr = instr,
                .function = site.function,
                .invocation = firstInvocation_ + invocation,
                .time = ++now_,
                .bits = access.written.value_or(0),
                .where = site.workgroup,
                .writes = access.written.has_value(),
                .isAtomic = instr->hasAttr(Attr::MemorySemantics) ||
                            usesOf(instr->op(), 0).has(MemoryUse::Atomic) ||
                            instr->access().has(Access::Volatile)};
  if (machine_->batch)
    record.where = {site.pixel ? (*site.pixel)[0] : site.invocation,
                    site.pixel ? (*site.pixel)[1] : 0};
  if (record.isAtomic && !record.writes)
    handOver(*instr, invocation, address, false);

  for (uint64_t at = address, end = at + access.bytes; at != end;) {
    const uint64_t word = at / sizeof(Word);
    for (record.bytes = 0; at != end && at / sizeof(Word) == word; ++at)
      record.bytes |= 1 << at % sizeof(Word);
    if (const std::optional<Record> earlier = admit(histories_[space][word], record, space))
      findings_.add(instr, [&] {
        return Finding{concat("data race: a ", record.writes ? "write" : "read", " at offset ",
                              place.offset, " of ", region.name),
                       site,
                       concat("nothing orders it with this ", earlier->writes ? "write" : "read"),
                       siteOf(*earlier)};
      });
  }
  if (record.isAtomic && record.writes)
    handOver(*instr, invocation, address, true);
  for (; chargedWords_ < histories_[Buffers].size() + histories_[Shared].size(); ++chargedWords_)
    machine_->budget.allocate(2 * sizeof(History));
}

} // namespace spirnir::interpret
