// Each component is worked out once, so all the questions about a function take linear time. The
// recursion is cut at a fixed depth; in a forward walk the sources are mostly known by then.
#include "analysis/values/ValueFacts.h"

#include "ir/BuiltIns.h"
#include "ir/Evaluate.h"
#include "ir/OpTraits.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

constexpr unsigned kMaxFactDepth = 10, kMaxFloatDepth = 5;
/// Of the assumptions about one value, only the latest are looked at.
constexpr unsigned kMaxAssumptions = 4;
constexpr unsigned kMaxConditionDepth = 3;
constexpr unsigned kMaxPhiSources = 8;
/// Vulkan's limit.
constexpr uint64_t kLargestSubgroup = 128;

bool isGather(const AluInstr &alu) {
  return has(alu.op(), AluTrait::Copy) && alu.op() != AluOp::mov;
}

/// Of a phi source that is the phi plus a constant: the constant.
std::optional<uint64_t> stepOf(const PhiInstr &phi, const Instr *source) {
  const auto *sum = dyn_cast<AluInstr>(source);
  if (!sum || sum->op() != AluOp::iadd || phi.numComponents() != 1 || sum->src(0) != &phi)
    return std::nullopt;
  const auto *step = dyn_cast<LoadConstInstr>(sum->src(1));
  return step ? std::optional(step->value(sum->use(1).swizzle()[0])) : std::nullopt;
}

} // namespace

ValueFacts::Entry &ValueFacts::addEntry(const Instr *value) {
  if (value->index() >= entries_.size()) {
    std::span<Entry *> grown =
        scratch_.filled<Entry *>(function_.numInstrIndices() * size_t{3} / 2);
    std::ranges::copy(entries_, grown.begin());
    entries_ = grown;
  }
  return *(entries_[value->index()] = scratch_.make<Entry>());
}

void ValueFacts::assume(Instr *condition, bool value, const Block *from, unsigned depth) {
  addAssumption(condition, IntegerFacts::constant(value, 1), from);
  const auto *alu = dyn_cast<AluInstr>(condition);
  if (!alu || depth == kMaxConditionDepth)
    return;
  if (alu->op() == AluOp::inot || alu->op() == (value ? AluOp::iand : AluOp::ior)) {
    for (const Use &use : alu->srcs())
      if (use.value()->numComponents() == 1)
        assume(use.value(), value != (alu->op() == AluOp::inot), from, depth + 1);
  } else if (alu->numSrcs() == 2) {
    assumeCompared(alu->op(), AluSrc::of(alu, 0), AluSrc::of(alu, 1), value, from);
  }
}

void ValueFacts::assumeCompared(AluOp op, AluSrc a, AluSrc b, bool holds, const Block *from) {
  using enum AluOp;
  bool isLeft = isa<LoadConstInstr>(b.value);
  const auto *constant = dyn_cast<LoadConstInstr>(isLeft ? b.value : a.value);
  if (!constant)
    return;
  IntegerFacts bound =
      IntegerFacts::constant(constant->value((isLeft ? b : a).swizzle[0]), constant->bitSize());
  IntegerFacts facts = IntegerFacts::unknown(bound.bitSize);
  bool isLess = holds == (op == ult || op == ilt); // Whether a < b, as against a >= b.
  bool isBelow = isLess == isLeft;
  if (op == (holds ? ieq : ine)) {
    facts = bound;
  } else if (op == ieq || op == ine) {
    facts.umin = bound.umin == 0;
  } else if (op == ult || op == uge) {
    if (bound.umin == (isBelow ? 0 : facts.umax) && isLess)
      return;
    (isBelow ? facts.umax : facts.umin) = isBelow ? bound.umin - isLess : bound.umin + isLess;
  } else if (op == ilt || op == ige) {
    if (bound.smin == (isBelow ? facts.smin : facts.smax) && isLess)
      return;
    (isBelow ? facts.smax : facts.smin) = isBelow ? bound.smin - isLess : bound.smin + isLess;
  } else {
    return;
  }
  addAssumption(isLeft ? a : b, facts, from);
}

void ValueFacts::addAssumption(AluSrc lane, const IntegerFacts &facts, const Block *from) {
  Entry &entry = entryOf(lane.value);
  entry.assumptions =
      scratch_.make<Assumption>(Assumption{facts.copy(), lane.swizzle[0], from, entry.assumptions});
}

IntegerFacts ValueFacts::integer(AluSrc src, const Block *where) {
  if (src.numComponents == 1)
    return integerLane(src.value, src.swizzle[0], where, 0);
  IntegerFacts facts = integerLane(src.value, src.swizzle[0], where, 0);
  for (unsigned i = 1; i < src.numComponents; ++i)
    facts = facts.either(integerLane(src.value, src.swizzle[i], where, 0));
  return facts;
}

IntegerFacts ValueFacts::integerLane(const Instr *value, unsigned component, const Block *where,
                                     unsigned depth) {
  if (const auto *constant = dyn_cast<LoadConstInstr>(value))
    return IntegerFacts::constant(constant->value(component), value->bitSize());
  if (depth == kMaxFactDepth || isa<UndefInstr>(value))
    return IntegerFacts::unknown(value->bitSize());
  Entry &entry = entryOf(value);
  if (!entry.integers) {
    entry.integers = scratch_.uninitialized<IntegerFacts>(value->numComponents()).data();
    for (unsigned i = 0; i < value->numComponents(); ++i)
      entry.integers[i].bitSize = 0;
  }
  IntegerFacts &own = entry.integers[component];
  if (!own.bitSize) {
    own.assign(IntegerFacts::unknown(value->bitSize())); // For a cycle of phis.
    own.assign(deriveInteger(value, component, depth + 1));
  }

  if (!where || !entry.assumptions)
    return own.copy();
  IntegerFacts facts = own.copy();
  const Assumption *assumption = entry.assumptions;
  for (unsigned i = 0; assumption && i < kMaxAssumptions; ++i, assumption = assumption->next)
    if (assumption->component == component && dominance_->dominates(assumption->from, where))
      facts.assign(facts.both(assumption->facts));
  return facts.copy();
}

IntegerFacts ValueFacts::deriveInteger(const Instr *value, unsigned component, unsigned depth) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(value))
    return deriveSystemValue(*intrinsic, component);
  if (const auto *phi = dyn_cast<PhiInstr>(value); phi && dominance_)
    return derivePhi(*phi, component, depth);
  const auto *alu = dyn_cast<AluInstr>(value);
  if (alu && isGather(*alu))
    return integerLane(alu->src(component), alu->use(component).swizzle()[0], alu->block(), depth);
  if (!alu || !carriesIntegerFacts(alu->op()))
    return IntegerFacts::unknown(value->bitSize());
  IntegerFacts srcs[4];
  for (unsigned i = 0; i < alu->numSrcs(); ++i) {
    // In place, for the reason that IntegerFacts::assign() gives.
    new (&srcs[i]) IntegerFacts(
        i == 0 && alu->op() == AluOp::bcsel
            ? IntegerFacts::unknown(1)
            : integerLane(alu->src(i), alu->use(i).swizzle()[component], alu->block(), depth));
    if (needsFactsOfAll(alu->op()) && srcs[i].isUnknown())
      return IntegerFacts::unknown(alu->bitSize());
  }
  return factsOfOp(alu->op(), alu->bitSize(), {srcs, alu->numSrcs()});
}

IntegerFacts ValueFacts::derivePhi(const PhiInstr &phi, unsigned component, unsigned depth) {
  std::optional<IntegerFacts> facts;
  uint64_t steps = 0;
  bool isHeader = !phi.block()->prev();
  for (unsigned i = 0; i < phi.numSrcs() && phi.numSrcs() <= kMaxPhiSources; ++i) {
    if (std::optional<uint64_t> step = stepOf(phi, phi.src(i))) {
      steps |= *step;
      continue;
    }
    // What comes round a loop has not been visited yet, and would be kept with too little known.
    if (isHeader && !isa<LoadConstInstr>(phi.src(i)) &&
        !dominance_->dominates(phi.predecessor(i), phi.block()))
      return IntegerFacts::unknown(phi.bitSize());
    IntegerFacts source = integerLane(phi.src(i), component, phi.predecessor(i), depth);
    facts = facts ? facts->either(source) : source;
  }
  if (!facts || !steps)
    return facts.value_or(IntegerFacts::unknown(phi.bitSize()));
  // Counting leaves alone the bits below the lowest of any step.
  uint64_t kept = (steps & -steps) - 1;
  return IntegerFacts::knownBits(facts->zeros & kept, facts->ones & kept, phi.bitSize());
}

IntegerFacts ValueFacts::deriveSystemValue(const IntrinsicInstr &load, unsigned component) const {
  BuiltIn builtIn = BuiltIn::None;
  if (load.op() == Intrinsic::load_deref && load.deref()->mode() == Mode::SystemValue) {
    const DerefInstr *deref = load.deref();
    if (deref->derefKind() == DerefKind::Array && isa<LoadConstInstr>(deref->arrayIndex())) {
      component = static_cast<unsigned>(cast<LoadConstInstr>(deref->arrayIndex())->value());
      deref = deref->parent();
    }
    if (deref->derefKind() == DerefKind::Var)
      builtIn = deref->variable()->io().builtIn;
  } else if (const SystemValue *row = findSystemValue(load.op())) {
    builtIn = row->builtIn;
  }

  const Shader &shader = function_.shader();
  uint64_t count = 0;
  if (builtIn == BuiltIn::SubgroupLocalInvocationId) {
    count = shader.subgroupSize() ? shader.subgroupSize() : kLargestSubgroup;
  } else if (builtIn == BuiltIn::LocalInvocationId || builtIn == BuiltIn::LocalInvocationIndex) {
    const ExecutionModeEntry *size = shader.find(ExecutionMode::LocalSize);
    if (size && builtIn == BuiltIn::LocalInvocationIndex)
      count = uint64_t{size->operands[0]} * size->operands[1] * size->operands[2];
    else if (size && component < 3)
      count = size->operands[component];
  }
  IntegerFacts unknown = IntegerFacts::unknown(load.bitSize());
  return count - 1 < unknown.umax ? IntegerFacts::unsignedRange(0, count - 1, load.bitSize())
                                  : unknown;
}

FloatFacts ValueFacts::real(AluSrc src) {
  FloatFacts facts = realLane(src.value, src.swizzle[0], 0);
  for (unsigned i = 1; i < src.numComponents; ++i)
    facts = facts.either(realLane(src.value, src.swizzle[i], 0));
  return facts;
}

FloatFacts ValueFacts::realLane(const Instr *value, unsigned component, unsigned depth) {
  if (const auto *constant = dyn_cast<LoadConstInstr>(value))
    return FloatFacts::constant(decodeFloat(constant->value(component), value->bitSize()));
  const auto *alu = dyn_cast<AluInstr>(value);
  if (!alu || depth == kMaxFloatDepth)
    return {};
  Entry &entry = entryOf(value);
  if (!entry.reals)
    entry.reals = scratch_.filled<std::optional<FloatFacts>>(value->numComponents()).data();
  std::optional<FloatFacts> &own = entry.reals[component];
  return own ? *own : own.emplace(deriveReal(*alu, component, depth + 1));
}

FloatFacts ValueFacts::deriveReal(const AluInstr &alu, unsigned component, unsigned depth) {
  if (isGather(alu))
    return realLane(alu.src(component), alu.use(component).swizzle()[0], depth);
  const AluInfo &entry = info(alu.op());
  bool passesOn = has(alu.op(), AluTrait::Copy | AluTrait::Select);
  if (entry.result.components != Operand::kShared ||
      (entry.result.kind != Operand::Kind::Float && !passesOn))
    return {};
  bool areEqual = alu.numSrcs() > 1 && alu.src(0) == alu.src(1) &&
                  alu.use(0).swizzle()[component] == alu.use(1).swizzle()[component];
  FloatFacts srcs[4];
  for (unsigned i = 0; i < alu.numSrcs(); ++i) {
    if (entry.srcs[i].kind != (passesOn ? Operand::Kind::Bits : Operand::Kind::Float))
      continue;
    srcs[i] = realLane(alu.src(i), alu.use(i).swizzle()[component], depth);
    bool needsAll = alu.op() == AluOp::fmul || needsFactsOfAll(alu.op());
    if (needsAll && !areEqual && srcs[i].isUnbounded() && !srcs[i].isIntegral)
      return {};
  }
  return factsOfOp(alu.op(), {srcs, alu.numSrcs()}, areEqual);
}

} // namespace spirnir
