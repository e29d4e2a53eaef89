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

/// Most ops are scalar, and knowing it halves the work.
template <bool IsScalar> class Matcher {
public:
  Matcher(const Rule &rule, bool knowsAllUses, Match &match)
      : rule_(rule), match_(match), knowsAllUses_(knowsAllUses) {}

  [[gnu::always_inline]] bool matchRoot(const PatternNode *node, const AluInstr &root) {
    match_.numComponents = IsScalar ? 1 : root.numComponents();
    return root.op() == node->op && matchSize(*node, root) && matchSources(node + 1, root, {});
  }

private:
  [[gnu::always_inline]] bool matchSize(const PatternNode &node, const Instr &value) {
    if (node.size < kOpenSize)
      return node.size == value.bitSize();
    match_.sizes.open[node.size - kOpenSize] = static_cast<uint8_t>(value.bitSize());
    return rule_.openSizes[node.size - kOpenSize] & value.bitSize();
  }

  /// These give the node after those that they matched, or null.
  [[gnu::always_inline]] const PatternNode *matchSources(const PatternNode *node,
                                                         const AluInstr &alu, Swizzle outer) {
    const unsigned count = IsScalar ? 1 : match_.numComponents;
    match_.instrs[match_.numInstrs++] = &alu;
    for (const Use &use : alu.srcs()) {
      const AluSrc src(use.value(), compose(use.swizzle(), outer, count), count);
      if (!matchSize(*node, *src.value))
        return nullptr;
      if (node->kind > PatternNode::SoleOp)
        node = matchLeaf(*node, src, match_) ? node + 1 : nullptr;
      else
        node = matchOp(node, src.value, src.swizzle);
      if (!node)
        return nullptr;
    }
    return node;
  }
  [[gnu::noinline]] const PatternNode *matchOp(const PatternNode *node, const Instr *value,
                                               Swizzle swizzle) {
    const auto *alu = dyn_cast<AluInstr>(value);
    if (!alu || alu->op() != node->op ||
        (node->kind == PatternNode::SoleOp && (!knowsAllUses_ || alu->firstUse()->next())))
      return nullptr;
    return matchSources(node + 1, *alu, swizzle);
  }

  const Rule &rule_;
  Match &match_;
  bool knowsAllUses_;
};

} // namespace

bool matchPattern(const Rule &rule, const PatternNode *nodes, AluInstr &root, bool knowsAllUses,
                  Match &match) {
  return root.numComponents() == 1
             ? Matcher<true>(rule, knowsAllUses, match).matchRoot(nodes, root)
             : Matcher<false>(rule, knowsAllUses, match).matchRoot(nodes, root);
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
