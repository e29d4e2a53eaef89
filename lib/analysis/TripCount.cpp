#include "analysis/TripCount.h"

#include "analysis/Cfg.h"
#include "analysis/Tree.h"
#include "ir/OpTraits.h"

#include <algorithm>

namespace spirnir {
namespace {

constexpr uint32_t kBranchWork = 12;
constexpr uint16_t kLargestSmallBound = 1024;

bool isHeader(const Block &block) {
  const auto *loop = dyn_cast<Loop>(block.parent());
  return loop && loop->header() == &block;
}

/// The value of one source that settles an and, an or or a product by itself.
std::optional<uint64_t> absorbing(const AluInstr &alu) {
  if (alu.op() == AluOp::iand || alu.op() == AluOp::imul)
    return 0;
  return alu.op() == AluOp::ior ? std::optional(UINT64_MAX >> (64 - alu.bitSize())) : std::nullopt;
}

} // namespace

TripCounter::TripCounter(const Function &function, Arena &scratch)
    : function_(function), scratch_(scratch), controls_(FloatControls::of(function.shader())),
      facts_(function, scratch), known_(scratch), carried_(scratch), open_(scratch) {}

std::optional<TripCount> TripCounter::count(const Loop &loop, Bounds bounds) {
  growTable(blocks_, function_.numBlockIndices(), scratch_);
  growTable(slots_, function_.numInstrIndices(), scratch_);
  result_ = {};
  steps_ = 0;
  known_.clear();
  // A gap in the numbers, so that no row of decisions goes on from an earlier loop.
  ++trip_;
  const uint32_t firstTrip = trip_ + 1;
  do {
    carryOver(loop, result_.headerRuns == 0);
    if (++result_.headerRuns > bounds.headerRuns || !runTrip(loop, bounds))
      return std::nullopt;
    // A trip in which nothing carried was known, or had a say, is like all those after it.
    if (repeats_ && !decidedAny_)
      return std::nullopt;
  } while (repeats_);
  if (result_.lastTest && isReached(result_.lastTest->after()))
    result_.lastTest = nullptr;
  result_.isAlwaysDecided =
      result_.lastTest && state(result_.lastTest->before()).decidedSince == firstTrip;
  return result_;
}

/// The header's phis all take their values at once.
void TripCounter::carryOver(const Loop &loop, bool firstTrip) {
  carried_.clear();
  for (const PhiInstr *phi : phisOf(loop.header()))
    if (std::optional<Components> value =
            firstTrip ? valueOf(phi->incoming(loop.before())) : join(*phi, loop.before()))
      carried_.push({phi, *value});
  known_.clear();
  for (const Known &entry : carried_)
    learn(entry.instr, entry.value);
}

bool TripCounter::runTrip(const Loop &loop, Bounds bounds) {
  ++trip_;
  repeats_ = decidedAny_ = false;
  result_.lastTest = nullptr;
  open_.clear();
  open_.push(&loop);
  reach(loop.header());
  for (const Block *block = loop.header(); block != loop.after();) {
    if (block->prev() == open_.back())
      open_.pop();
    if (++steps_ > bounds.steps || result_.work > bounds.work)
      return false;
    if (isReached(block)) {
      runInstrs(*block);
      leave(*block, loop);
    } else if (block->next()) {
      block = cast<Construct>(block->next())->after();
      continue;
    }
    block = block->nextBlock();
  }
  decidedAny_ &= !carried_.empty();
  return result_.work <= bounds.work;
}

void TripCounter::runInstrs(const Block &block) {
  for (const Instr *instr = isHeader(block) ? block.firstNonPhi() : block.instrs().front(); instr;
       instr = instr->next()) {
    ++steps_;
    std::optional<Components> value;
    if (const auto *alu = dyn_cast<AluInstr>(instr)) {
      value = compute(*alu);
      decidedAny_ |= value && alu->bitSize() == 1;
      result_.work += !value && !has(alu->op(), AluTrait::Copy);
    } else if (const auto *phi = dyn_cast<PhiInstr>(instr)) {
      value = join(*phi, nullptr);
    } else {
      result_.work += isa<IntrinsicInstr>(instr) || isa<TexInstr>(instr) || isa<CallInstr>(instr);
    }
    value ? learn(instr, *value) : noteUses(*instr);
  }
}

/// What an instruction that stays would gain from the constants of a trip.
void TripCounter::noteUses(const Instr &instr) {
  if (const auto *deref = dyn_cast<DerefInstr>(&instr))
    result_.indexesLocal |= deref->mode() == Mode::FunctionTemp &&
                            deref->derefKind() == DerefKind::Array &&
                            isDecidedByTrip(deref->arrayIndex());
  else if (open_.size() > 1 && isa<AluInstr>(&instr) && instr.bitSize() == 1)
    for (const Use &use : instr.srcs())
      result_.steersLoop |= isDecidedByTrip(use.value());
}

void TripCounter::enter(const Loop &inner) {
  reach(open_.push(&inner)->header());
  result_.holdsLoop |= !endsInBreak(inner);
  for (const PhiInstr *phi : phisOf(inner.header())) {
    ++steps_;
    result_.steersLoop |= isDecidedByTrip(phi->incoming(inner.before()));
  }
}

void TripCounter::leave(const Block &block, const Loop &loop) {
  const Loop *innermost = open_.back();
  const Block *target = nullptr;
  if (const JumpInstr *jump = block.jump()) {
    if (jump->jumpKind() == JumpKind::Break)
      target = innermost->after();
    else if (jump->jumpKind() == JumpKind::Continue)
      target = innermost->continueTarget();
  } else if (auto *node = dyn_cast<If>(block.next())) {
    return branch(*node, loop);
  } else if (const auto *inner = cast<Loop>(block.next())) {
    return enter(*inner);
  } else if (const auto *owner = dyn_cast<If>(block.parent())) {
    target = owner->after();
  } else {
    target = block.list() == &innermost->body() ? innermost->continueTarget() : innermost->header();
  }
  repeats_ |= target == loop.header();
  if (target)
    reach(target);
}

void TripCounter::branch(If &node, const Loop &loop) {
  std::optional<Components> condition = valueOf(node.condition());
  if (!condition || (*condition)[0])
    reach(node.thenList().firstBlock());
  if (!condition || !(*condition)[0])
    reach(node.elseList().firstBlock());
  if (node.list() == &loop.body())
    result_.lastTest = condition ? &node : nullptr;
  if (!condition) {
    result_.work += kBranchWork;
    return;
  }
  decidedAny_ |= !isa<LoadConstInstr>(node.condition());
  BlockState &before = state(node.before());
  if (std::exchange(before.decidedUntil, trip_) != trip_ - 1)
    before.decidedSince = trip_;
}

bool TripCounter::isDecidedByTrip(const Instr *instr) const {
  uint32_t slot = slots_[instr->index()];
  return slot < known_.size() && known_[slot].instr == instr;
}

std::optional<Components> TripCounter::valueOf(const Instr *instr) const {
  if (const auto *constant = dyn_cast<LoadConstInstr>(instr)) {
    Components value{};
    std::ranges::copy(constant->values(), value.begin());
    return value;
  }
  if (!isDecidedByTrip(instr))
    return std::nullopt;
  return known_[slots_[instr->index()]].value;
}

/// A source, as the op reads it.
std::optional<Components> TripCounter::valueOf(const AluInstr &alu, unsigned position) const {
  std::optional<Components> whole = valueOf(alu.src(position));
  if (!whole)
    return std::nullopt;
  Components read{};
  for (unsigned i = 0; i < alu.srcComponents(position); ++i)
    read[i] = (*whole)[alu.use(position).swizzle()[i]];
  return read;
}

std::optional<Components> TripCounter::compute(const AluInstr &alu) {
  Components sources[4];
  for (unsigned i = 0; i < alu.numSrcs(); ++i) {
    std::optional<Components> source = valueOf(alu, i);
    if (!source)
      return alu.numComponents() == 1 ? computeFromPart(alu) : std::nullopt;
    sources[i] = *source;
  }
  return evaluate(alu.op(), sharedBitSize(alu), alu.numComponents(), {sources, alu.numSrcs()},
                  controls_);
}

/// A scalar that is known though one of its sources is not, as in `i < 4 && i < n`.
std::optional<Components> TripCounter::computeFromPart(const AluInstr &alu) {
  if (alu.op() == AluOp::bcsel) {
    std::optional<Components> condition = valueOf(alu, 0);
    return condition ? valueOf(alu, (*condition)[0] ? 1 : 2) : std::nullopt;
  }
  if (std::optional<uint64_t> settles = absorbing(alu))
    for (unsigned i = 0; i < 2; ++i)
      if (std::optional<Components> source = valueOf(alu, i); source && (*source)[0] == *settles)
        return source;
  return compareWithRange(alu);
}

/// As in `i < min(n, 4)`: an order that is the same at both ends of a range is so all through it.
std::optional<Components> TripCounter::compareWithRange(const AluInstr &alu) {
  const Operand::Kind kind = info(alu.op()).srcs[0].kind;
  const bool isSigned = kind == Operand::Kind::Int;
  if (alu.bitSize() != 1 || alu.numSrcs() != 2 || (!isSigned && kind != Operand::Kind::Uint))
    return std::nullopt;
  const unsigned counter = isDecidedByTrip(alu.src(1));
  if (!isDecidedByTrip(alu.src(counter)))
    return std::nullopt;
  const IntegerFacts end = facts_.integer(AluSrc::of(&alu, 1 - counter));
  // It may have a say in a later trip.
  decidedAny_ |= isSigned ? end.smax <= kLargestSmallBound : end.umax <= kLargestSmallBound;
  auto compareWith = [&](uint64_t bound) {
    Components sides[2] = {};
    sides[counter] = *valueOf(alu, counter);
    sides[1 - counter][0] = bound & end.mask();
    return evaluate(alu.op(), end.bitSize, 1, sides);
  };
  const Components atLeast = compareWith(isSigned ? static_cast<uint64_t>(end.smin) : end.umin);
  const Components atMost = compareWith(isSigned ? static_cast<uint64_t>(end.smax) : end.umax);
  return atLeast == atMost ? std::optional(atLeast) : std::nullopt;
}

/// The value that all the edges bring which this trip may take.
std::optional<Components> TripCounter::join(const PhiInstr &phi, const Block *ignored) {
  std::optional<Components> common;
  for (unsigned i = 0; i < phi.numSrcs(); ++i) {
    if (phi.predecessor(i) == ignored || !isReached(phi.predecessor(i)))
      continue;
    std::optional<Components> value = valueOf(phi.src(i));
    if (!value || (common && value != common))
      return std::nullopt;
    common = value;
  }
  return common;
}

void TripCounter::learn(const Instr *instr, const Components &value) {
  slots_[instr->index()] = static_cast<uint32_t>(known_.size());
  known_.push({instr, value});
}

} // namespace spirnir
