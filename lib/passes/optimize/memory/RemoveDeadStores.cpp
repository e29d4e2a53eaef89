// remove_dead_stores: a store goes when later ones are sure to cover it before anything can read
// it, or when nothing will ever read it. Stores to parts of one vector in a block become one.
//
// A store is sure to follow another if it stands in a list that holds the other, in the same loop,
// and no jump between them leaves that list. One walk in program order keeps track of the jumps.
#include "analysis/Components.h"
#include "analysis/memory/MemoryEvents.h"
#include "analysis/memory/VariableAccesses.h"
#include "edit/Edit.h"
#include "ir/OpTraits.h"
#include "passes/optimize/memory/MemoryPasses.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace spirnir {
namespace {

/// How many earlier accesses of one address a store looks at.
constexpr unsigned kMaxCovered = 16;

class StoreRemover {
public:
  StoreRemover(Function &function, MemoryEvents &events, Arena &scratch)
      : function_(function), events_(events), builder_(function), loops_(scratch),
        partial_(scratch), stores_(scratch.uninitialized<Stored>(events.all().size())) {}

  bool run() {
    loops_.push({});
    MemoryEvent *event = events_.all().data(), *end = event + events_.all().size();
    for (Block *block = function_.startBlock(); event != end; block = block->nextBlock()) {
      if (loops_.back().loop && loops_.back().loop->after() == block)
        loops_.pop();
      if (const auto *loop = dyn_cast<Loop>(block->parent()); loop && loop->header() == block)
        loops_.push({loop, 0});
      for (; event != end && event->block == block; ++event)
        if (event->kind == MemoryEvent::Kind::Store)
          visit(*event);
      if (const JumpInstr *jump = block->jump())
        noteJump(*jump, static_cast<uint32_t>(event - events_.all().data()));
    }
    // Only now, since the components that a store takes over are on no list of earlier accesses.
    while (!partial_.empty())
      if (MemoryEvent *store = partial_.pop(); store->kind == MemoryEvent::Kind::Store)
        combineEarlier(*store);
    return progress_;
  }

private:
  struct OpenLoop {
    const Loop *loop = nullptr;
    uint32_t lastJump = 0; ///< The position of the first event after it.
  };
  struct Stored {
    const Loop *loop;
    MemoryEvent *previous; ///< The store before it in its space.
    uint32_t live;         ///< The components that are not known to be overwritten unread.
  };

  static uint32_t wholeMask(const MemoryEvent &store) {
    return (1U << storedValue(store.intrinsic()).value()->numComponents()) - 1;
  }

  /// Null unless it is a store_deref of one known component.
  static DerefInstr *vectorAround(const MemoryEvent &store) {
    if (store.intrinsic().op() != Intrinsic::store_deref || store.at.checked)
      return nullptr;
    DerefInstr *deref = store.intrinsic().deref();
    return isComponent(*deref) && knownChild(*deref) ? deref->parent() : nullptr;
  }

  /// Makes a store of one component a store of its vector, with a mask.
  void widen(MemoryEvent &store) {
    DerefInstr *vector = vectorAround(store);
    if (!vector)
      return;
    IntrinsicInstr &instr = store.intrinsic();
    uint32_t component = *knownChild(*instr.deref());
    builder_.setCursorBefore(&instr);
    instr.use(1).set(
        builder_.materialize({instr.src(1), Swizzle::splat(0), vector->type()->length()}));
    instr.use(0).set(vector);
    instr.setAttr(Attr::WriteMask, 1U << component);
    instr.setAttr(Attr::Align, std::min<uint32_t>(instr.attr(Attr::Align), store.at.bytes));
    store.at.step = vector->type()->stride() ? vector->type()->stride() : store.at.bytes;
    store.at.offset -= static_cast<int32_t>(component * store.at.step);
    stores_[store.position].live = store.at.mask = static_cast<uint8_t>(1U << component);
    progress_ = true;
  }

  void noteJump(const JumpInstr &jump, uint32_t position) {
    if ((JumpKind::Break | JumpKind::Continue).has(jump.jumpKind())) {
      loops_.back().lastJump = position;
      return;
    }
    lastExit_ = position;
    if (!has(jump.prev(), IntrinsicTrait::Discards))
      lastExitWithOutputs_ = position;
  }

  /// Memory that ends with the invocation or its workgroup.
  bool isNeverRead(const MemoryEvent &store) const {
    bool ends = store.at.space == Space::Private ||
                (store.at.space == Space::Shared && store.at.mode == Mode::Shared);
    return ends && &function_ == function_.shader().entryPoint() && !events_.mayBeRead(store);
  }

  void visit(MemoryEvent &store) {
    MemoryEvent *&last = lastStore_[static_cast<size_t>(store.at.space)];
    stores_[store.position] = {loops_.back().loop, std::exchange(last, &store), store.at.mask};
    if (isNeverRead(store))
      return remove(store);
    uint32_t earliest =
        std::max({events_.firstFrom(store.block->list()->firstBlock()), loops_.back().lastJump,
                  store.at.space == Space::Output ? lastExitWithOutputs_ : lastExit_});
    for (unsigned i = 0; store.at.mask >> i; ++i)
      if (store.at.mask >> i & 1)
        cover(store, i, earliest);
    if (store.at.mask != wholeMask(store) || vectorAround(store))
      partial_.push(&store);
  }

  static bool isAsAvailable(const IntrinsicInstr &later, const IntrinsicInstr &earlier) {
    return !earlier.access().has(Access::MakeAvailable) ||
           (later.access().has(Access::MakeAvailable) &&
            later.attr(Attr::MemoryScope) >= earlier.attr(Attr::MemoryScope));
  }

  void cover(const MemoryEvent &store, unsigned component, uint32_t earliest) {
    int64_t offset = store.at.offsetOf(component);
    uint32_t position = store.earlier[component];
    for (unsigned i = 0; position != kNone && position >= earliest && i < kMaxCovered; ++i) {
      MemoryEvent &earlier = events_.all()[position];
      unsigned lane = earlier.componentAt(offset);
      position = earlier.earlier[lane];
      if (earlier.kind != MemoryEvent::Kind::Store)
        continue;
      Stored &stored = stores_[earlier.position];
      bool sameCheck = !(store.at.checked || earlier.at.checked) ||
                       (store.at.offset == earlier.at.offset && store.at.mask == earlier.at.mask);
      if (stored.loop != loops_.back().loop || !(stored.live >> lane & 1) || !sameCheck ||
          earlier.at.bytes > store.at.bytes ||
          !isAsAvailable(store.intrinsic(), earlier.intrinsic()))
        continue;
      if (events_.isReadBetween(earlier, store, earlier.at.only(1U << lane)))
        return;
      stored.live &= ~(1U << lane);
      if (stored.live == 0)
        remove(earlier);
    }
  }

  static bool writesSameVector(const MemoryEvent &a, const MemoryEvent &b) {
    const IntrinsicInstr &x = a.intrinsic(), &y = b.intrinsic();
    const Instr *u = storedValue(x).value(), *v = storedValue(y).value();
    return a.at.base == b.at.base && a.at.offset == b.at.offset && a.at.step == b.at.step &&
           !a.at.checked && !b.at.checked && x.op() == y.op() && x.flags() == y.flags() &&
           x.access() == y.access() && x.attr(Attr::MemoryScope) == y.attr(Attr::MemoryScope) &&
           u->bitSize() == v->bitSize() && u->numComponents() == v->numComponents();
  }

  void combineEarlier(MemoryEvent &store) {
    auto target = [](const MemoryEvent &event) {
      return vectorAround(event) ? vectorAround(event) : event.instr->src(0);
    };
    Instr *takenOver[4] = {}; // By component, the value that an earlier store had for it.
    bool tookAny = false;
    MemoryEvent *earlier = stores_[store.position].previous;
    for (unsigned i = 0; earlier && earlier->block == store.block && i < kMaxCovered &&
                         (store.at.mask != wholeMask(store) || vectorAround(store));
         ++i, earlier = stores_[earlier->position].previous) {
      if (earlier->kind != MemoryEvent::Kind::Store)
        continue;
      if (target(*earlier) == target(store)) {
        widen(*earlier);
        widen(store);
      }
      if (!writesSameVector(*earlier, store))
        continue;
      Location moved = earlier->at.only(stores_[earlier->position].live);
      if ((moved.mask & store.at.mask) || events_.isReadBetween(*earlier, store, moved) ||
          events_.isWrittenBetween(*earlier, store, moved))
        break;
      for (uint32_t lanes = moved.mask; lanes; lanes &= lanes - 1)
        takenOver[std::countr_zero(lanes)] = storedValue(earlier->intrinsic()).value();
      tookAny = true;
      store.at.mask |= moved.mask;
      stores_[store.position].live |= moved.mask;
      store.intrinsic().setAttr(Attr::WriteMask, store.at.mask);
      remove(*earlier);
    }
    if (tookAny)
      replaceComponents(store.intrinsic(), takenOver);
  }

  /// Null keeps a component as it is.
  void replaceComponents(IntrinsicInstr &store, Instr *const (&values)[4]) {
    Use &value = storedValue(store);
    unsigned count = value.value()->numComponents();
    AluSrc components[4];
    for (unsigned lane = 0; lane < count; ++lane)
      components[lane] = originOf(channel(values[lane] ? values[lane] : value.value(), lane));
    builder_.setCursorBefore(&store);
    value.set(builder_.vec({components, count}));
  }

  void remove(MemoryEvent &store) {
    store.instr->erase();
    store.kind = MemoryEvent::Kind::Gone;
    progress_ = true;
  }

  Function &function_;
  MemoryEvents &events_;
  Builder builder_;
  ArenaVector<OpenLoop> loops_;
  ArenaVector<MemoryEvent *> partial_;
  std::span<Stored> stores_; ///< By position; set for the stores so far.
  std::array<MemoryEvent *, kNumSpaces> lastStore_{};
  uint32_t lastExit_ = 0;
  uint32_t lastExitWithOutputs_ = 0; ///< The outputs of a discarded fragment go nowhere.
  bool progress_ = false;
};

} // namespace

bool removeDeadStores(Function &function, MemoryEvents &events, Arena &scratch) {
  return StoreRemover(function, events, scratch).run();
}

} // namespace spirnir
