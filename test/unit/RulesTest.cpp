// Holds every row of the rule table to the evaluator, at every bit size that it applies to.
//
// The left side is built on constants and evaluated op by op. The simplifier then matches the row,
// tests its condition and builds its right side, which folds to a constant. A rule's variables have
// two components, so that its condition sees a range and not just a number.
//
// --gtest_random_seed=N draws other operands, and twenty times as many.
#include "EdgeValues.h"
#include "simplify/Simplifier.h"
#include "simplify/rules/Match.h"

#include <gtest/gtest.h>

#include <bit>
#include <sstream>
#include <vector>

namespace spirnir::rules {
namespace {

/// What the table says of a row beyond what the library needs.
struct Claim {
  const char *place;
  const char *text;
  bool isDefinition;
  double ulps, absolute;
  unsigned domain;
};

// NOLINTBEGIN(readability-identifier-naming)
class ClaimScope : public Scope {
public:
  using Scope::Scope;
  bool isInDomain(unsigned index) const;

private:
  static bool is_moderate(Bound a) {
    return real(a) == 0 || (std::fabs(real(a)) > 1e-9 && std::fabs(real(a)) < 1e9);
  }
  static bool is_clear_of_multiples(Bound a, Bound b) {
    double quotient = real(a) / real(b);
    return std::fabs(real(a)) < 20 && std::fabs(real(b)) < 20 && is_moderate(b) &&
           std::fabs(quotient) < 100 && std::fabs(quotient - std::round(quotient)) > 1e-3;
  }
};
// NOLINTEND(readability-identifier-naming)

#include "simplify/RuleClaims.inc"

constexpr Flags<InstrFlag> kRoundsOtherwise = InstrFlag::AllowRecip | InstrFlag::AllowContract |
                                              InstrFlag::AllowReassoc | InstrFlag::AllowTransform;

/// The distance from a float to the next.
double ulpAt(double value, unsigned bitSize) {
  int fractionBits = bitSize == 16 ? 10 : bitSize == 32 ? 23 : 52;
  int leastExponent = bitSize == 16 ? -14 : bitSize == 32 ? -126 : -1022;
  return std::ldexp(1.0, std::max(std::ilogb(value), leastExponent) - fractionBits);
}

class RuleTrial {
public:
  RuleTrial(unsigned index, Sizes sizes, bool roundsToZero, EdgeValues &values)
      : rule_(kRules[index]), claim_(kClaims[index]), sizes_(sizes), values_(values),
        lanes_(claim_.isDefinition ? 1 : 2), shader_(Shader::create(Stage::Compute, "main")),
        builder_(*shader_->createFunction("main")) {
    if (const ExecutionModeEntry mode{ExecutionMode::RoundingModeRTZ, {16}}; roundsToZero)
      shader_->setExecutionModes({&mode, 1});
    controls_ = FloatControls::of(*shader_);
  }

  /// Returns how many sets of operands the row applied to and was checked on.
  unsigned run(unsigned wanted, unsigned tries) {
    Scratch<> scratch(SIZE_MAX);
    Simplifier simplifier(builder_.function(), nullptr, scratch);
    unsigned checked = 0;
    for (; tries && checked < wanted && !testing::Test::HasFailure(); --tries) {
      match_ = {.sizes = sizes_};
      floats_.clear();
      const PatternNode *node = kPatternNodes + rule_.firstNode;
      Value left = build(node, rule_.readsFloats);
      if (!ClaimScope(rule_, match_, controls_).isInDomain(claim_.domain))
        continue;
      if (AluSrc right = simplifier.applyRule(rule_, *cast<AluInstr>(left.instr)); right.value)
        checked += compare(left, right);
    }
    return checked;
  }

private:
  struct Value {
    Instr *instr;
    Components components;
  };

  Value constant(unsigned bitSize, Components components) {
    return {builder_.constant(bitSize, {components.data(), lanes_}), components};
  }

  /// Now and then the same as, or next to, an earlier operand.
  uint64_t draw(unsigned bitSize, bool isFloat) {
    uint64_t drawn = isFloat && bitSize >= 16 ? values_.real(bitSize) : values_.integer(bitSize);
    if (values_.below(8) == 0)
      drawn = (last_ + values_.below(3) - 1) & UINT64_MAX >> (64 - bitSize);
    return last_ = drawn;
  }

  Value build(const PatternNode *&next, bool isFloat) {
    const PatternNode &node = *next++;
    unsigned bitSize = sizes_[node.size];
    if (node.kind == PatternNode::Same)
      return variables_[node.index];
    if (node.kind == PatternNode::Undef)
      return {builder_.undef(bitSize, lanes_), {}};
    if (node.kind == PatternNode::Literal)
      return constant(bitSize,
                      {kLiterals[node.index].at(bitSize), kLiterals[node.index].at(bitSize)});
    if (node.kind > PatternNode::SoleOp) {
      uint64_t first = draw(bitSize, isFloat);
      bool isSplat = node.kind == PatternNode::Splat || values_.below(2);
      Value value = constant(bitSize, {first, isSplat ? first : draw(bitSize, isFloat)});
      match_.variables[node.index] = value.instr;
      return variables_[node.index] = value;
    }

    const AluInfo &entry = info(node.op);
    AluSrc srcs[4];
    Components operands[4];
    for (unsigned i = 0; i < entry.numSrcs; ++i) {
      Operand::Kind kind = entry.srcs[i].kind;
      Value src =
          build(next, kind == Operand::Kind::Float || (kind == Operand::Kind::Bits && isFloat));
      srcs[i] = src.instr;
      operands[i] = src.components;
      if (kind == Operand::Kind::Float)
        floats_.push_back(src);
    }
    // An undefined arm is whatever the other is.
    for (unsigned i = 1; i < entry.numSrcs; ++i)
      if (isa<UndefInstr>(srcs[i].value))
        operands[i] = operands[3 - i];
    AluInstr *alu = builder_.alu(node.op, bitSize, lanes_, {srcs, entry.numSrcs});
    Value value{
        alu, evaluate(node.op, sharedBitSize(*alu), lanes_, {operands, entry.numSrcs}, controls_)};
    if (entry.result.kind == Operand::Kind::Float)
      floats_.push_back(value);
    return value;
  }

  /// The largest float of the left side; empty if one is what the rule may assume that none is.
  std::optional<double> scaleOf(unsigned lane) const {
    double largest = 1;
    for (const Value &value : floats_) {
      double size = std::fabs(decodeFloat(value.components[lane], value.instr->bitSize()));
      if ((std::isnan(size) && rule_.needs.has(InstrFlag::NotNaN)) ||
          (std::isinf(size) && rule_.needs.has(InstrFlag::NotInf)) ||
          (rule_.needs.has(kRoundsOtherwise) && size != 0 && !(size > 1. / 32 && size < 32)))
        return std::nullopt;
      largest = std::max(largest, size);
    }
    return largest;
  }

  bool agree(uint64_t expected, uint64_t actual, const AluInstr &root, double scale) const {
    Operand::Kind kind = info(root.op()).result.kind;
    unsigned bitSize = root.bitSize();
    bool isFloat = kind == Operand::Kind::Float ||
                   (kind == Operand::Kind::Bits && rule_.readsFloats && bitSize >= 16);
    if (expected == actual || !isFloat)
      return expected == actual;
    double x = decodeFloat(expected, bitSize), y = decodeFloat(actual, bitSize);
    if (std::isnan(x) || std::isnan(y))
      return std::isnan(x) && std::isnan(y);
    if (rule_.needs.has(kRoundsOtherwise))
      return std::fabs(x - y) <= 32 * ulpAt(scale, bitSize);
    if (x == y)
      return rule_.needs.has(InstrFlag::NoSignedZero) || claim_.ulps > 0 || claim_.absolute > 0;
    // An infinity is one step beyond the largest number.
    uint64_t steps = std::max(expected, actual) - std::min(expected, actual);
    return static_cast<double>(steps) <= claim_.ulps ||
           (std::isfinite(x) &&
            std::fabs(x - y) <= std::max(claim_.ulps * ulpAt(x, bitSize), claim_.absolute));
  }

  bool compare(const Value &left, AluSrc right) const {
    const auto *folded = dyn_cast<LoadConstInstr>(right.value);
    if (!folded || folded->bitSize() != left.instr->bitSize()) {
      ADD_FAILURE() << claim_.place << ": the right side is no constant of the left side's size";
      return false;
    }
    bool checked = false;
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      std::optional<double> scale = scaleOf(lane);
      uint64_t actual = folded->value(right.swizzle[lane]);
      if (scale && !agree(left.components[lane], actual, *cast<AluInstr>(left.instr), *scale))
        ADD_FAILURE() << describe(lane) << std::hex << " gives 0x" << actual << ", not 0x"
                      << left.components[lane];
      checked |= scale.has_value();
    }
    return checked;
  }

  std::string describe(unsigned lane) const {
    std::ostringstream text;
    text << claim_.place << ": " << claim_.text << "\nat " << sizes_[rule_.sharedSize]
         << " bits, on";
    for (unsigned i = 0; i < rule_.numVariables; ++i)
      text << " 0x" << std::hex << variables_[i].components[lane];
    return text.str();
  }

  const Rule &rule_;
  const Claim &claim_;
  Sizes sizes_;
  EdgeValues &values_;
  unsigned lanes_;
  ShaderPtr shader_;
  Builder builder_;
  FloatControls controls_;
  Match match_;
  Value variables_[kMaxVariables] = {};
  std::vector<Value> floats_; ///< The float operands and results of the left side.
  uint64_t last_ = 0;
};

std::vector<Sizes> everySize(const Rule &rule) {
  std::vector<Sizes> all(1);
  for (unsigned i = 0; i < kMaxOpenSizes && rule.openSizes[i]; ++i)
    for (Sizes sizes : std::exchange(all, {}))
      for (unsigned rest = rule.openSizes[i]; rest; rest &= rest - 1) {
        sizes.open[i] = static_cast<uint8_t>(rest & -rest);
        all.push_back(sizes);
      }
  return all;
}

class RuleTable : public testing::TestWithParam<unsigned> {};

TEST_P(RuleTable, BothSidesAgree) {
  unsigned index = GetParam(), seed = GTEST_FLAG_GET(random_seed);
  EdgeValues values(uint64_t{seed} << 16 | index);
  const Claim &claim = kClaims[index];
  unsigned wanted = (claim.isDefinition ? 48 : 24) * (seed ? 20 : 1), checked = 0;
  for (Sizes sizes : everySize(kRules[index]))
    for (bool roundsToZero : {false, true})
      if (!roundsToZero || (claim.isDefinition && kRules[index].condition))
        checked += RuleTrial(index, sizes, roundsToZero, values).run(wanted, wanted * 16);
  // Few operands meet some conditions.
  if (!checked && !HasFailure())
    checked = RuleTrial(index, everySize(kRules[index]).back(), false, values).run(4, 20000);
  EXPECT_TRUE(checked > 0 || HasFailure()) << claim.place << " never applies: " << claim.text;
}

INSTANTIATE_TEST_SUITE_P(Row, RuleTable, testing::Range<unsigned>(0, std::size(kClaims)));

} // namespace
} // namespace spirnir::rules
