#include "analysis/TripCount.h"

#include "analysis/Cfg.h"
#include "analysis/Tree.h"
#include "ir/OpTraits.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

constexpr uint32_t kBranchWork = 12;
constexpr uint16_t kLargestSmallBound = 1024;

bool isHeader(const Block &block) {
  const auto *loop = dyn_cast<Loop>(block.parent());
  return loop && loop->header() == &block;
}

/// False where it plainly cannot: the if holds no jump, and sets no flag.
bool maySteerExit(const If &branch) {
  auto isPlain = [](const CfList &list) { return onlyBlock(list) && !list.lastBlock()->jump(); };
  if (!isPlain(branch.thenList()) || !isPlain(branch.elseList()))
    return true;
  return llvm::any_of(phisOf(branch.after()),
                      [](const PhiInstr *phi) { return phi->bitSize() == 1; });
}

bool maySteerExit(const AluInstr &boolean) {
  return llvm::any_of(boolean.uses(), [](const Use *use) {
    return use->isCondition() ? maySteerExit(*use->userIf()) : use->user()->bitSize() == 1;
  });
}

uint32_t workOf(const Instr &instr) {
  if (const auto *alu = dyn_cast<AluInstr>(&instr))
    return !has(alu->op(), AluTrait::Copy);
  return isa<IntrinsicInstr>(&instr) || isa<TexInstr>(&instr) || isa<CallInstr>(&instr);
}

bool indexesLocal(const DerefInstr &deref) {
  return deref.mode() == Mode::FunctionTemp && deref.derefKind() == DerefKind::Array;
}

bool mayFollowFromPart(const AluInstr &alu) {
  return (alu.bitSize() == 1 || alu.op() == AluOp::bcsel) && alu.numComponents() == 1;
}

} // namespace

TripCounter::TripCounter(const Function &function, Arena &scratch)
    : function_(function), scratch_(scratch), controls_(FloatControls::of(function.shader())),
      facts_(function, scratch), steps_(scratch), known_(scratch), carried_(scratch),
      open_(scratch) {}

std::optional<TripCount> TripCounter::count(const Loop &loop, Bounds bounds) {
  growTable(blocks_, function_.numBlockIndices(), scratch_);
  growTable(instrs_, function_.numInstrIndices(), scratch_);
  result_ = {};
  effort_ = 0;
  steps_.clear();
  known_.clear();
  // A gap in the numbers, so that no row of decisions goes on from an earlier loop.
  firstTrip_ = ++trip_ + 1;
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
      result_.lastTest && state(result_.lastTest->before()).decidedSince == firstTrip_;
  return result_;
}

/// The header's phis all take their values at once.
void TripCounter::carryOver(const Loop &loop, bool firstTrip) {
  carried_.clear();
  for (const PhiInstr *phi : phisOf(loop.header()))
    if (const uint64_t *value =
            firstTrip ? valueOf(phi->incoming(loop.before())) : join(*phi, loop.before()))
      std::copy_n(value, phi->numComponents(), carried_.push({phi, {}}).value.begin());
  known_.clear();
  for (const Known &entry : carried_)
    learn(entry.instr, entry.value.data());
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
    if (++effort_ > bounds.effort || result_.work > bounds.work)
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

void TripCounter::plan(const Block &block) {
  BlockState &planned = state(&block);
  planned.plannedIn = firstTrip_;
  planned.firstStep = static_cast<uint32_t>(steps_.size());
  planned.size = planned.fixedWork = 0;
  const Instr *instr = block.instrs().front();
  if (isHeader(block))
    for (; dyn_cast<PhiInstr>(instr); instr = instr->next())
      instrs_[instr->index()].mayBeDecidedIn = open_.size() == 1 ? firstTrip_ : 0;
  for (; instr; instr = instr->next(), ++planned.size)
    if (dependsOnTrip(*instr)) {
      instrs_[instr->index()].mayBeDecidedIn = firstTrip_;
      steps_.push(instr);
    } else {
      planned.fixedWork += workOf(*instr);
    }
  planned.numSteps = static_cast<uint32_t>(steps_.size()) - planned.firstStep;
}

bool TripCounter::dependsOnTrip(const Instr &instr) const {
  auto mayBeDecided = [&](const Instr *value) {
    return instrs_[value->index()].mayBeDecidedIn == firstTrip_;
  };
  if (const auto *deref = dyn_cast<DerefInstr>(&instr))
    return indexesLocal(*deref) && mayBeDecided(deref->arrayIndex());
  const auto *alu = dyn_cast<AluInstr>(&instr);
  if (!alu)
    return isa<PhiInstr>(&instr);
  unsigned numConstant = 0, numDecided = 0;
  for (const Use &use : alu->srcs()) {
    numConstant += isa<LoadConstInstr>(use.value());
    numDecided += mayBeDecided(use.value());
  }
  if (numConstant + numDecided == alu->numSrcs())
    return true;
  if (alu->op() == AluOp::bcsel && (isa<LoadConstInstr>(alu->src(0)) || mayBeDecided(alu->src(0))))
    return true;
  return alu->bitSize() == 1 && (numDecided || (numConstant && alu->src(0)->bitSize() == 1));
}

void TripCounter::runInstrs(const Block &block) {
  const BlockState &planned = state(&block);
  if (planned.plannedIn != firstTrip_)
    plan(block);
  effort_ += planned.size;
  result_.work += planned.fixedWork;
  for (const Instr *instr : steps_.from(planned.firstStep).first(planned.numSteps)) {
    if (const auto *alu = dyn_cast<AluInstr>(instr); alu && compute(*alu)) {
      decidedAny_ = decidedAny_ || (alu->bitSize() == 1 && maySteerExit(*alu));
    } else if (const auto *phi = dyn_cast<PhiInstr>(instr)) {
      learn(phi, join(*phi, nullptr));
    } else {
      result_.work += workOf(*instr);
      noteUses(*instr);
    }
  }
}

/// What an instruction that stays would gain from the constants of a trip.
void TripCounter::noteUses(const Instr &instr) {
  if (const auto *deref = dyn_cast<DerefInstr>(&instr))
    result_.indexesLocal |= isDecidedByTrip(deref->arrayIndex());
  else if (open_.size() > 1 && instr.bitSize() == 1)
    for (const Use &use : instr.srcs())
      result_.steersLoop |= isDecidedByTrip(use.value());
}

void TripCounter::enter(const Loop &inner) {
  reach(open_.push(&inner)->header());
  result_.holdsLoop |= !endsInBreak(inner);
  for (const PhiInstr *phi : phisOf(inner.header())) {
    ++effort_;
    result_.steersLoop |= isDecidedByTrip(phi->incoming(inner.before()));
  }
}

void TripCounter::leave(const Block &block, const Loop &loop) {
  if (block.next() && !block.jump()) {
    auto *node = dyn_cast<If>(block.next());
    return node ? branch(*node, loop) : enter(*cast<Loop>(block.next()));
  }
  const Block *target = targetOf(block, open_.back());
  repeats_ |= target == loop.header();
  if (target)
    reach(target);
}

void TripCounter::branch(If &node, const Loop &loop) {
  const uint64_t *condition = valueOf(node.condition());
  if (!condition || *condition)
    reach(node.thenList().firstBlock());
  if (!condition || !*condition)
    reach(node.elseList().firstBlock());
  if (node.list() == &loop.body())
    result_.lastTest = condition ? &node : nullptr;
  if (!condition) {
    result_.work += kBranchWork;
    return;
  }
  decidedAny_ = decidedAny_ || (!isa<LoadConstInstr>(node.condition()) && maySteerExit(node));
  BlockState &before = state(node.before());
  if (std::exchange(before.decidedUntil, trip_) != trip_ - 1)
    before.decidedSince = trip_;
}

bool TripCounter::isDecidedByTrip(const Instr *instr) const {
  uint32_t slot = instrs_[instr->index()].slot;
  return slot < known_.size() && known_[slot].instr == instr;
}

const uint64_t *TripCounter::valueOf(const Instr *instr) const {
  if (const auto *constant = dyn_cast<LoadConstInstr>(instr))
    return constant->values().data();
  return isDecidedByTrip(instr) ? known_[instrs_[instr->index()].slot].value.data() : nullptr;
}

/// The value that all the edges bring which this trip may take.
const uint64_t *TripCounter::join(const PhiInstr &phi, const Block *ignored) {
  const uint64_t *common = nullptr;
  for (unsigned i = 0; i < phi.numSrcs(); ++i) {
    if (phi.predecessor(i) == ignored || !isReached(phi.predecessor(i)))
      continue;
    const uint64_t *value = valueOf(phi.src(i));
    if (!value || (common && !std::equal(value, value + phi.numComponents(), common)))
      return nullptr;
    common = value;
  }
  return common;
}

bool TripCounter::compute(const AluInstr &alu) {
  const uint64_t *values[4];
  for (unsigned i = 0; i < alu.numSrcs(); ++i)
    if (values[i] = valueOf(alu.src(i)); !values[i])
      return mayFollowFromPart(alu) && computeFromPart(alu);
  return learn(&alu, evaluate(alu, values, controls_).data());
}

/// A scalar that is known though one of its sources is not, as in `i < 4 && i < n`.
bool TripCounter::computeFromPart(const AluInstr &alu) {
  auto source = [&](unsigned position) {
    const uint64_t *value = valueOf(alu.src(position));
    return value ? value + alu.use(position).swizzle()[0] : nullptr;
  };
  if (alu.op() == AluOp::bcsel)
    return source(0) && learn(&alu, source(*source(0) ? 1 : 2));
  if (alu.op() != AluOp::iand && alu.op() != AluOp::ior)
    return compareWithRange(alu);
  const uint64_t *known = source(0) ? source(0) : source(1);
  return known && (*known != 0) == (alu.op() == AluOp::ior) && learn(&alu, known);
}

/// As in `i < min(n, 4)`: an order that is the same at both ends of a range is so all through it.
bool TripCounter::compareWithRange(const AluInstr &alu) {
  const Operand::Kind kind = info(alu.op()).srcs[0].kind;
  const bool isSigned = kind == Operand::Kind::Int;
  if (alu.numSrcs() != 2 || (!isSigned && kind != Operand::Kind::Uint))
    return false;
  const unsigned counter = isDecidedByTrip(alu.src(1));
  if (!isDecidedByTrip(alu.src(counter)) || !maySteerExit(alu))
    return false;
  const IntegerFacts end = facts_.integer(AluSrc::of(&alu, 1 - counter));
  if (isSigned ? end.smax > kLargestSmallBound : end.umax > kLargestSmallBound)
    return false;
  decidedAny_ = true; // It may have a say in a later trip.
  auto compareWith = [&](uint64_t bound) {
    Components sides[2] = {};
    sides[counter][0] = valueOf(alu.src(counter))[alu.use(counter).swizzle()[0]];
    sides[1 - counter][0] = bound & end.mask();
    return evaluate(alu.op(), end.bitSize, 1, sides)[0];
  };
  const uint64_t atLeast = compareWith(isSigned ? static_cast<uint64_t>(end.smin) : end.umin);
  const uint64_t atMost = compareWith(isSigned ? static_cast<uint64_t>(end.smax) : end.umax);
  return atLeast == atMost && learn(&alu, &atLeast);
}

bool TripCounter::learn(const Instr *instr, const uint64_t *value) {
  if (!value)
    return false;
  instrs_[instr->index()].slot = static_cast<uint32_t>(known_.size());
  Known &entry = known_.push();
  entry.instr = instr;
  entry.value[0] = value[0];
  for (unsigned i = 1; i < instr->numComponents(); ++i)
    entry.value[i] = value[i];
  return true;
}

} // namespace spirnir
