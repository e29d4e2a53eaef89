#include "simplify/rules/Match.h"

#include "simplify/Copies.h"

#include <cmath>

namespace spirnir::rules {
namespace {

bool isSplatOf(AluSrc src, uint64_t value) {
  for (unsigned i = 0; i < src.numComponents; ++i)
    if (cast<LoadConstInstr>(src.value)->value(src.swizzle[i]) != value)
      return false;
  return true;
}

[[gnu::always_inline]] inline bool matchLeaf(const PatternNode &node, AluSrc src, Match &match) {
  if (node.kind == PatternNode::Same) {
    const AluSrc &earlier = match.variables[node.index];
    return earlier.value == src.value && earlier.swizzle.matches(src.swizzle, src.numComponents);
  }
  if (node.kind == PatternNode::Undef)
    return isa<UndefInstr>(src.value);
  if (node.kind != PatternNode::Variable && !isa<LoadConstInstr>(src.value))
    return false;
  if (node.kind == PatternNode::Literal)
    return isSplatOf(src, kLiterals[node.index].at(src.value->bitSize()));
  match.variables[node.index] = src;
  return node.kind != PatternNode::Splat || isSplatOf(src, Bound{src});
}

} // namespace

/// Most ops are scalar, and knowing it halves the work.
template <bool IsScalar>
static bool matchNodes(const Rule &rule, const PatternNode *nodes, AluInstr &root,
                       bool knowsAllUses, Match &match) {
  struct Waiting {
    Instr *value;
    uint32_t swizzle;
  };
  Waiting waiting[4 * kMaxPatternOps];
  unsigned numWaiting = 0, count = match.numComponents = IsScalar ? 1 : root.numComponents();
  waiting[numWaiting++] = {&root, std::bit_cast<uint32_t>(Swizzle())};
  for (const PatternNode *node = nodes; numWaiting; ++node) {
    Instr *value = waiting[--numWaiting].value;
    auto swizzle = std::bit_cast<Swizzle>(waiting[numWaiting].swizzle);
    if (node->size >= kOpenSize) {
      if (!(rule.openSizes[node->size - kOpenSize] & value->bitSize()))
        return false;
      match.sizes.open[node->size - kOpenSize] = static_cast<uint8_t>(value->bitSize());
    } else if (node->size != value->bitSize()) {
      return false;
    }
    if (node->kind > PatternNode::SoleOp) {
      if (!matchLeaf(*node, {value, swizzle, count}, match))
        return false;
      continue;
    }
    const auto *alu = dyn_cast<AluInstr>(value);
    if (!alu || alu->op() != node->op ||
        (node->kind == PatternNode::SoleOp && (!knowsAllUses || alu->firstUse()->next())))
      return false;
    match.instrs[match.numInstrs++] = alu;
    for (unsigned i = alu->numSrcs(); i-- > 0;)
      waiting[numWaiting++] = {
          alu->src(i), std::bit_cast<uint32_t>(compose(alu->use(i).swizzle(), swizzle, count))};
  }
  return true;
}

bool matchPattern(const Rule &rule, const PatternNode *nodes, AluInstr &root, bool knowsAllUses,
                  Match &match) {
  return (root.numComponents() == 1 ? matchNodes<true> : matchNodes<false>)(rule, nodes, root,
                                                                            knowsAllUses, match);
}

AluOp opOf(const Step &step, Sizes sizes) {
  if (step.kind == Step::Op)
    return step.op;
  auto kindOf = [](Operand operand) {
    return operand.kind == Operand::Kind::Float ? ScalarKind::Float
           : operand.kind == Operand::Kind::Int ? ScalarKind::Int
                                                : ScalarKind::Uint;
  };
  const AluInfo &entry = info(step.op);
  return conversionOp(kindOf(entry.srcs[0]), kindOf(entry.result), sizes[step.size])
      .value_or(step.op);
}

double Scope::exp2(int exponent) { return std::ldexp(1.0, exponent); }

bool Scope::is_normal(double x) const {
  return std::fabs(x) >= exp2(1 - bias()) && std::fabs(x) <= exp2(bias());
}

bool Scope::has_exact_reciprocal(Bound c) const {
  return (c & low_bits(fraction_bits())) == 0 && is_normal(real(c)) && is_normal(1 / real(c));
}

bool Scope::fits_signed(Bound a, unsigned size) const {
  IntegerFacts facts = known(a);
  auto largest = static_cast<int64_t>(low_bits(size - 1));
  return facts.smin >= -largest - 1 && facts.smax <= largest;
}

// Both after Granlund and Montgomery, "Division by invariant integers using multiplication".
uint64_t Scope::udiv_multiplier(uint64_t d, uint64_t largest) const {
  __uint128_t scale = __uint128_t{1} << (bits + log2(d));
  __uint128_t multiplier = scale / d + 1;
  return (multiplier * d - scale) * largest < scale ? static_cast<uint64_t>(multiplier) : 0;
}

uint64_t Scope::long_multiplier(uint64_t d, bool isSigned) const {
  __uint128_t excess = (__uint128_t{2} << log2(d)) - (isSigned ? 0 : d);
  return static_cast<uint64_t>((excess << (bits - isSigned)) / d + 1);
}

} // namespace spirnir::rules
