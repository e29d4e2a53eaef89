#include "analysis/memory/MemoryEvents.h"
#include "analysis/memory/VariableAccesses.h"
#include "ir/Modes.h"
#include "ir/OpTraits.h"

#include <algorithm>
#include <utility>

namespace spirnir {
namespace {

Flags<Mode> robustModes(const LoweringOptions &options) {
  Flags<Mode> modes;
  if (options.ssbo.robust)
    modes |= Mode::Ssbo;
  if (options.shared.robust)
    modes |= Mode::Shared;
  if (options.scratch.robust)
    modes |= Mode::FunctionTemp | Mode::ShaderTemp;
  return modes;
}

bool mayTouchMemory(const IntrinsicInstr &instr, Flags<Space> spaces) {
  if (!isLoadOrStore(instr.op()))
    return !info(instr.op()).canReorder;
  std::optional<Space> space = spaceOf(instr.deref()->mode());
  return !space || spaces.has(*space);
}

bool isUsedTwice(const Instr *value) { return value->firstUse()->next() != nullptr; }

/// Shared memory is coherent in a workgroup whatever its accesses say, so there only a barrier or
/// an atomic can give them an order. Elsewhere a coherent access may be how a shader polls.
bool isPinned(Flags<Access> access, Space space) {
  return access.has(Access::Volatile) ||
         (space != Space::Shared &&
          access.has(Access::Coherent | Access::MakeAvailable | Access::MakeVisible));
}

} // namespace

Flags<Space> findPromisingSpaces(const Function &function) {
  Flags<Space> spaces;
  for (const Block *block = function.startBlock(); block; block = block->nextBlock())
    for (const Instr *instr = block->instrs().front(); instr; instr = instr->next()) {
      const auto *access = dyn_cast<IntrinsicInstr>(instr);
      if (!access)
        continue;
      if (!isLoadOrStore(access->op())) {
        const IntrinsicInfo &entry = info(access->op());
        if (entry.lowered && !entry.canReorder)
          return kWritable;
        if (access->op() == Intrinsic::image_deref_load && isUsedTwice(access->src(1)))
          spaces |= Space::Device;
        continue;
      }
      const DerefInstr *deref = access->deref();
      if (isReadOnly(deref->mode()))
        continue;
      // One store to memory that ends with the workgroup may be one that nothing reads.
      bool mayBeUnread = !access->hasResult() &&
                         (Mode::FunctionTemp | Mode::ShaderTemp | Mode::Shared).has(deref->mode());
      if (mayBeUnread || isUsedTwice(deref) ||
          (isComponent(*deref) && isUsedTwice(deref->parent())))
        spaces |= spaceOf(deref->mode()).value_or(Space::Device);
    }
  return spaces;
}

MemoryEvents::MemoryEvents(const Function &function, const LoweringOptions &options, Arena &scratch,
                           Flags<Space> spaces, Loads loads)
    : scratch_(scratch), locator_(robustModes(options), scratch), events_(scratch) {
  ArenaVector<Instr *> candidates(scratch);
  for (const Block *block = function.startBlock(); block; block = block->nextBlock())
    for (Instr *instr = block->instrs().front(); instr; instr = instr->next()) {
      const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
      if (!intrinsic) {
        if (isa<CallInstr>(instr))
          candidates.push(instr);
      } else if (mayTouchMemory(*intrinsic, spaces) ||
                 (loads == Loads::All && memoryOf(intrinsic->op()))) {
        candidates.push(instr);
      } else if (intrinsic->op() == Intrinsic::load_shared_base_ptr) {
        addressed_ |= Space::Shared;
      } else if (intrinsic->op() == Intrinsic::load_scratch_base_ptr) {
        addressed_ |= Space::Private;
      }
    }

  events_.reserve(candidates.size());
  starts_ = scratch.uninitialized<uint32_t>(function.numBlockIndices());
  Instr **next = candidates.begin();
  for (const Block *block = function.startBlock(); block; block = block->nextBlock()) {
    starts_[block->index()] = static_cast<uint32_t>(events_.size());
    for (; next != candidates.end() && (*next)->block() == block; ++next)
      classify(*next);
  }
  threadLists();
}

void MemoryEvents::classify(Instr *instr) {
  auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
  if (!intrinsic || has(instr, IntrinsicTrait::TakesClosure)) {
    readBlindly_ = kWritable;
    return addFences(instr, kWritable, true, true);
  }
  Intrinsic op = intrinsic->op();
  if (has(op, IntrinsicTrait::Declared)) {
    readBlindly_ |= kSeenByOthers;
    return addFences(instr, kSeenByOthers, true, !info(op).canEliminate);
  }
  const IntrinsicTraits &row = traits(op);
  size_t before = events_.size();
  bool isAtomic = intrinsic->hasAttr(Attr::MemorySemantics);
  if (std::optional<Mode> mode = memoryOf(op))
    addAccess(intrinsic, locator_.ofLowered(*intrinsic, *mode), row.uses, !isAtomic);
  else if (row.memory == Mode::ShaderOut && intrinsic->hasAttr(Attr::Location))
    addAccess(intrinsic, locator_.ofOutput(*intrinsic), row.uses, true);
  else if (row.memory && !row.uses.empty())
    addFences(instr, spaceOf(*row.memory) ? Flags(*spaceOf(*row.memory)) : kWritable,
              row.uses.has(MemoryUse::Read), row.uses.has(MemoryUse::Write));
  else
    classifyDerefs(intrinsic);

  if (isAtomic)
    return addOrdering(intrinsic);
  // What has an effect that other invocations take part in, and names no memory, is there to order
  // it: an interlock, for one.
  bool orders = info(op).convergent && !info(op).canEliminate && events_.size() == before;
  if (orders || has(op, IntrinsicTrait::RunsShaders))
    addFences(instr, kSeenByOthers, true, true);
  else if (has(op, IntrinsicTrait::Discards)) // Later stores do not happen, so earlier ones count.
    addFences(instr, Space::Device, true, false);
}

void MemoryEvents::classifyDerefs(IntrinsicInstr *instr) {
  Intrinsic op = instr->op();
  bool isPlain = op == Intrinsic::load_deref || op == Intrinsic::store_deref;
  for (unsigned i = 0; i < instr->numSrcs(); ++i) {
    Flags<MemoryUse> uses = usesOf(op, i);
    const auto *deref = dyn_cast<DerefInstr>(instr->src(i));
    if (uses.empty() || !deref)
      continue;
    // The attribute is about one of the pointers, and only with the first is it sure which.
    Flags<Access> access = i == 0 ? instr->access() : Flags<Access>();
    if (!spaceOf(deref->mode())) {
      readBlindly_ = kWritable;
      addFences(instr, kWritable, uses.has(MemoryUse::Read), uses.has(MemoryUse::Write));
    } else if (op == Intrinsic::image_deref_load) {
      addAccess(instr, locator_.ofTexel(*instr), uses, true);
    } else if (isPlain || uses.has(MemoryUse::Atomic)) {
      addAccess(instr, locator_.ofDeref(*deref, access), uses, isPlain);
    } else if (spaceOf(deref->mode()) != Space::Unchanging) {
      addAccess(instr, locator_.anywhereIn(*deref, access.without(Access::NonWritable)), uses,
                false);
    }
  }
}

void MemoryEvents::addAccess(IntrinsicInstr *instr, Location at, Flags<MemoryUse> uses,
                             bool isPlain) {
  isPlain &= at.base && at.mask < 16 && !isPinned(instr->access(), at.space);
  if (addressed_.has(at.space))
    at.space = Space::Device;
  if (instr->hasAttr(Attr::WriteMask))
    at.mask = static_cast<uint8_t>(instr->attr(Attr::WriteMask));
  MemoryEvent &event = events_.push();
  event.instr = instr;
  event.block = instr->block();
  event.at = at;
  event.position = static_cast<uint32_t>(events_.size() - 1);
  event.reads = uses.has(MemoryUse::Read);
  event.writes = uses.has(MemoryUse::Write);
  if (!isPlain)
    return;
  event.kind = event.reads ? MemoryEvent::Kind::Load : MemoryEvent::Kind::Store;
  // No value has the key kNone, so the cells cannot be mistaken for terms.
  Base *cells = at.base->child(kNone, scratch_)->child(static_cast<uint32_t>(at.space), scratch_);
  for (unsigned i = 0; at.mask >> i; ++i)
    if (at.mask >> i & 1)
      event.earlier[i] = std::exchange(
          cells->child(static_cast<uint32_t>(at.offsetOf(i)), scratch_)->note, event.position);
}

void MemoryEvents::addOrdering(IntrinsicInstr *instr) {
  auto classes = instr->flagsAttr<MemoryClass>(Attr::MemoryModes);
  auto semantics = instr->flagsAttr<Semantics>(Attr::MemorySemantics);
  Flags<Space> spaces;
  if (classes.has(MemoryClass::Buffer | MemoryClass::Image))
    spaces |= Space::Device;
  if (classes.has(MemoryClass::Shared))
    spaces |= Space::Shared;
  if (classes.has(MemoryClass::Output))
    spaces |= Space::Output;
  // Early front ends gave GLSL's barrier() no semantics, though it orders these two.
  if (instr->attr<Scope>(Attr::ExecutionScope) != Scope::None) {
    constexpr Flags<Space> kInWorkgroup = Flags<Space>(Space::Shared) | Space::Output;
    addFences(instr, kInWorkgroup, true, true);
    spaces = spaces.without(kInWorkgroup);
  }
  addFences(instr, spaces, semantics.has(Semantics::Release | Semantics::MakeAvailable),
            semantics.has(Semantics::Acquire | Semantics::MakeVisible));
}

void MemoryEvents::addFences(Instr *instr, Flags<Space> spaces, bool reads, bool writes) {
  if (spaces.has(addressed_))
    spaces = spaces.without(addressed_) | Space::Device;
  for (size_t i = 0; i < kNumSpaces && (reads || writes); ++i)
    if (auto space = static_cast<Space>(i); spaces.has(space)) {
      MemoryEvent &event = events_.push();
      event.instr = instr;
      event.block = instr->block();
      event.at.space = space;
      event.position = static_cast<uint32_t>(events_.size() - 1);
      event.reads = reads;
      event.writes = writes;
    }
}

// The first kNumSpaces lists hold what reaches a whole space. The next kNumSpaces are for spaces in
// which a pointer of unknown origin, or a second binding, can reach any object. Elsewhere each
// declaration has a list of its own.
void MemoryEvents::threadLists() {
  Flags<Space> mingled = Space::Device;
  for (const MemoryEvent &event : events_)
    if (event.at.object && !event.at.declaration)
      mingled |= event.at.space;
  uint32_t numLists = 2 * kNumSpaces;
  for (MemoryEvent &event : events_) {
    const Location &at = event.at;
    event.list_ = static_cast<uint32_t>(at.space) + (at.object ? kNumSpaces : 0);
    if (at.object && !mingled.has(at.space)) {
      if (at.declaration->note == kNone)
        at.declaration->note = numLists++;
      event.list_ = at.declaration->note;
    }
  }

  firstReads_ = scratch_.filled<uint32_t>(numLists, kNone);
  std::span<uint32_t> firstWrites = scratch_.filled<uint32_t>(numLists, kNone);
  for (size_t i = events_.size(); i-- > 0;) {
    MemoryEvent &event = events_[i];
    auto space = static_cast<size_t>(event.at.space);
    event.next_ = {{{firstReads_[event.list_], firstWrites[event.list_]},
                    {firstReads_[space], firstWrites[space]}}};
    if (event.reads)
      firstReads_[event.list_] = event.position;
    if (event.writes)
      firstWrites[event.list_] = event.position;
  }
}

bool MemoryEvents::isInOtherBranch(const MemoryEvent &earlier, const MemoryEvent &later,
                                   unsigned &steps) const {
  for (const CfNode *node = earlier.block->parent(); node && ++steps < kMaxSteps;
       node = node->parent()) {
    const auto *construct = cast<Construct>(node);
    if (firstFrom(construct->after()) <= later.position)
      continue;
    if (!isa<If>(construct))
      return false;
    uint32_t middle = firstFrom(construct->secondList().firstBlock());
    return earlier.position < middle && middle <= later.position;
  }
  return false;
}

bool MemoryEvents::isUsedBetween(Direction direction, const MemoryEvent &from,
                                 const MemoryEvent &to, const Location &at) const {
  // All of a loop that is entered on the way can run before `to` does.
  uint32_t repeatsFrom = to.position, end = to.position;
  unsigned steps = 0;
  for (const CfNode *node = to.block->parent(); node; node = node->parent()) {
    const auto *construct = cast<Construct>(node);
    uint32_t start = firstFrom(construct->firstList().firstBlock());
    if (start <= from.position)
      break;
    if (++steps >= kMaxSteps)
      return true;
    if (isa<Loop>(construct)) {
      repeatsFrom = start;
      end = firstFrom(construct->after());
    }
  }
  for (const auto &first : from.next_)
    for (uint32_t i = first[direction]; i < end; i = events_[i].next_[0][direction]) {
      const MemoryEvent &event = events_[i];
      if (++steps >= kMaxSteps)
        return true;
      if (event.kind != MemoryEvent::Kind::Gone && &event != &to && mayAlias(event.at, at) &&
          (i >= repeatsFrom || !isInOtherBranch(event, to, steps)))
        return true;
    }
  return false;
}

bool MemoryEvents::mayBeRead(const MemoryEvent &store) const {
  if (readBlindly_.has(store.at.space))
    return true;
  bool repeats = store.at.space != Space::Private;
  uint32_t from = repeats ? 0 : store.position;
  unsigned steps = 0;
  for (const CfNode *node = store.block->parent(); node; node = node->parent()) {
    if (++steps >= kMaxSteps)
      return true;
    if (const auto *loop = dyn_cast<Loop>(node)) {
      from = std::min(from, firstFrom(loop->header()));
      repeats = true;
    }
  }
  // Another trip or invocation has other indices, so then only a constant address says anything.
  Location at = store.at;
  if (repeats && at.base != at.declaration)
    at.object = nullptr;
  for (uint32_t i = repeats ? firstReads_[store.list_] : store.next_[0][Read]; i != kNone;
       i = events_[i].next_[0][Read]) {
    const MemoryEvent &event = events_[i];
    if (++steps >= kMaxSteps ||
        (i >= from && event.kind != MemoryEvent::Kind::Gone && mayAlias(event.at, at)))
      return true;
  }
  return false;
}

} // namespace spirnir
