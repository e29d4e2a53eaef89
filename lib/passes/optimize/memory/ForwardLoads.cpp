// forward_loads: a load goes when what memory holds is known, component by component, from stores
// and loads that dominate it. So does a store of what memory already holds.
#include "analysis/Cfg.h"
#include "analysis/Components.h"
#include "analysis/memory/MemoryEvents.h"
#include "edit/Edit.h"
#include "passes/optimize/memory/MemoryPasses.h"

#include <bit>
#include <optional>

namespace spirnir {
namespace {

/// How many accesses of one address are tried for one that dominates.
constexpr unsigned kMaxCandidates = 16;

class LoadForwarder {
public:
  LoadForwarder(Function &function, MemoryEvents &events, Arena &scratch)
      : function_(function), events_(events), scratch_(scratch), builder_(function),
        loaded_(scratch.uninitialized<Loaded>(events.all().size())) {}

  bool run() {
    bool progress = false;
    for (MemoryEvent &event : events_.all())
      if (event.kind == MemoryEvent::Kind::Load)
        progress |= forward(event);
      else if (event.kind == MemoryEvent::Kind::Store)
        progress |= removeIfIdle(event);
    return progress;
  }

private:
  /// What a load gave. It outlives the instruction, and so keeps later questions short.
  struct Loaded {
    Instr *value;
    uint32_t mask;
    bool relaxed;
    Flags<Access> access;
  };

  bool dominates(const MemoryEvent &above, const MemoryEvent &below) {
    if (above.block == below.block || above.block == function_.startBlock())
      return true;
    if (!dominance_)
      dominance_.emplace(cfg_.emplace(function_, scratch_), scratch_);
    return cfg_->isReachable(below.block) && dominance_->dominates(above.block, below.block);
  }

  /// A helper invocation's stores to the device do not happen, nor do those out of bounds.
  bool surelyStores(const Location &at) const {
    return !at.checked &&
           !(at.space == Space::Device && function_.shader().stage() == Stage::Fragment);
  }

  /// One component of what an earlier event left in memory or found there, if `later` can use it.
  AluSrc offer(const MemoryEvent &source, unsigned component, const MemoryEvent &later) const {
    if (source.writes)
      return source.kind == MemoryEvent::Kind::Store && surelyStores(source.at)
                 ? channel(storedValue(source.intrinsic()).value(), component)
                 : AluSrc();
    const Loaded &loaded = loaded_[source.position];
    // A bounds check is on a whole access, so two of different shapes can have different outcomes.
    bool sameCheck = !(source.at.checked || later.at.checked) ||
                     (source.at.offset == later.at.offset && source.at.mask == later.at.mask);
    bool asPrecise = !loaded.relaxed || later.instr->flags().has(InstrFlag::RelaxedPrecision);
    bool asFresh = loaded.access.has(Access::MakeVisible) ||
                   !later.intrinsic().access().has(Access::MakeVisible);
    return (loaded.mask >> component & 1) && sameCheck && asPrecise && asFresh
               ? channel(loaded.value, component)
               : AluSrc();
  }

  /// Finds what memory holds in each of the given components, just before the event.
  bool findContents(MemoryEvent &event, uint32_t mask, unsigned bitSize, AluSrc (&values)[4]) {
    for (unsigned i = 0; mask >> i; ++i)
      if ((mask >> i & 1) && !findSource(event, i, bitSize, values[i]))
        return false;
    // One question for each source, about all that it provides.
    for (uint32_t left = mask; left;) {
      uint32_t source = event.earlier[std::countr_zero(left)], provided = 0;
      for (unsigned i = 0; left >> i; ++i)
        provided |= (left >> i & 1) && event.earlier[i] == source ? 1U << i : 0;
      if (events_.isWrittenBetween(events_.all()[source], event, event.at.only(provided)))
        return false;
      left &= ~provided;
    }
    return true;
  }

  /// Leaves the source in `earlier`, so that nothing tries those that were passed over again.
  bool findSource(MemoryEvent &event, unsigned component, unsigned bitSize, AluSrc &value) {
    int64_t offset = event.at.offsetOf(component);
    uint32_t position = event.earlier[component];
    for (unsigned tries = 0; position != kNone && tries < kMaxCandidates; ++tries) {
      const MemoryEvent &source = events_.all()[position];
      unsigned lane = source.componentAt(offset);
      value = offer(source, lane, event);
      if (value.value && value.value->bitSize() == bitSize && dominates(source, event)) {
        event.earlier[component] = position;
        return true;
      }
      position = source.earlier[lane];
    }
    return false;
  }

  bool forward(MemoryEvent &event) {
    IntrinsicInstr &load = event.intrinsic();
    Loaded &loaded = loaded_[event.position];
    loaded = {&load, event.at.mask, load.flags().has(InstrFlag::RelaxedPrecision), load.access()};
    uint32_t mask = componentsRead(load);
    AluSrc values[4];
    if (mask == 0 || !findContents(event, mask, load.bitSize(), values))
      return false;
    builder_.setCursorBefore(&load);
    loaded.value = gather(values, mask, load.numComponents());
    loaded.mask = mask;
    replaceInstr(&load, loaded.value);
    event.kind = MemoryEvent::Kind::Gone;
    return true;
  }

  /// Components outside the mask are of no account.
  Instr *gather(AluSrc (&values)[4], uint32_t mask, unsigned count) {
    AluSrc first = values[std::countr_zero(mask)];
    bool whole = first.value->numComponents() == count;
    for (unsigned i = 0; i < count; ++i)
      if (mask >> i & 1)
        whole &= values[i].value == first.value && values[i].swizzle[0] == i;
      else
        values[i] = first;
    return whole ? first.value : builder_.vec({values, count});
  }

  bool removeIfIdle(MemoryEvent &event) {
    IntrinsicInstr &store = event.intrinsic();
    Instr *value = storedValue(store).value();
    if (store.access().has(Access::MakeAvailable))
      return false;
    AluSrc held[4];
    for (unsigned i = 0; event.at.mask >> i; ++i)
      if ((event.at.mask >> i & 1) && !(findSource(event, i, value->bitSize(), held[i]) &&
                                        isSameComponent(held[i], channel(value, i))))
        return false;
    if (!findContents(event, event.at.mask, value->bitSize(), held))
      return false;
    store.erase();
    event.kind = MemoryEvent::Kind::Gone;
    return true;
  }

  Function &function_;
  MemoryEvents &events_;
  Arena &scratch_;
  Builder builder_;
  std::span<Loaded> loaded_; ///< By position; set for the loads so far.
  std::optional<Cfg> cfg_;
  std::optional<Dominance> dominance_;
};

} // namespace

bool forwardLoads(Function &function, MemoryEvents &events, Arena &scratch) {
  return LoadForwarder(function, events, scratch).run();
}

} // namespace spirnir
