// Matching a pattern, and the words that a rule's conditions and computed constants may use.
#pragma once

#include "analysis/values/ValueFacts.h"
#include "ir/Evaluate.h"
#include "simplify/rules/Rule.h"

#include <bit>

namespace spirnir::rules {

struct Match {
  AluSrc variables[kMaxVariables];
  Sizes sizes;
  unsigned numComponents = 1;
  const AluInstr *instrs[kMaxPatternOps];
  unsigned numInstrs = 0;

  std::span<const AluInstr *const> matched() const { return {instrs, numInstrs}; }
};

/// Does not look at the rule's needs or condition. Without `knowsAllUses`, no op has a sole use.
bool matchPattern(const Rule &rule, const PatternNode *nodes, AluInstr &root, bool knowsAllUses,
                  Match &match);

/// A variable of the pattern. A constant reads as its bits.
struct Bound {
  AluSrc src;

  operator uint64_t() const { return cast<LoadConstInstr>(src.value)->value(src.swizzle[0]); }
};

// The table spells these as it does ops.
// NOLINTBEGIN(readability-identifier-naming, misc-non-private-member-variables-in-classes)
class Scope {
public:
  /// `where` is the block of the pattern's root. A definition asks for no facts.
  Scope(const Rule &rule, const Match &match, FloatControls controls, ValueFacts *facts = nullptr,
        const Block *where = nullptr)
      : bits(match.sizes[rule.sharedSize]), mask(UINT64_MAX >> (64 - bits)),
        intmin(uint64_t{1} << (bits - 1)), intmax(intmin - 1), match_(match), controls_(controls),
        facts_(facts), where_(where) {}

  bool holds(unsigned index) const;
  uint64_t compute(unsigned index, unsigned size) const;

protected:
  Bound variable(unsigned slot) const { return {match_.variables[slot]}; }

  /// The size of the root's unsized operands, and numbers of that size.
  const unsigned bits;
  const uint64_t mask, intmin, intmax;

  static unsigned size_of(Bound a) { return a.src.value->bitSize(); }
  static int64_t sint(Bound c) {
    return cast<LoadConstInstr>(c.src.value)->signedValue(c.src.swizzle[0]);
  }
  static double real(Bound c) { return decodeFloat(c, size_of(c)); }
  uint64_t magnitude(Bound c) const { return (sint(c) < 0 ? -c : +c) & mask; }
  /// What a shift by this count shifts by.
  unsigned shift(uint64_t count) const { return count & (bits - 1); }
  static uint64_t low_bits(uint64_t count) {
    return count < 64 ? (uint64_t{1} << count) - 1 : UINT64_MAX;
  }
  static bool power_of_two(uint64_t n) { return std::has_single_bit(n); }
  static bool is_low_mask(uint64_t n) { return n != 0 && (n & (n + 1)) == 0; }
  static unsigned log2(uint64_t n) { return std::bit_width(n) - 1; }

  /// Of the float format of `bits`: the stored bits of its significand, and its exponent's bias.
  int fraction_bits() const { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }
  int bias() const { return (1 << (bits - fraction_bits() - 2)) - 1; }
  static double exp2(int exponent);
  bool is_normal(double x) const;
  bool has_exact_reciprocal(Bound c) const;
  bool rounds_to_zero(unsigned size) const { return (controls_.roundTowardZero & size) != 0; }

  /// What is known of all the components.
  IntegerFacts known(Bound a) const { return facts_->integer(a.src, where_); }
  FloatFacts range(Bound a) const { return facts_->real(a.src); }
  /// The bits that may be set.
  uint64_t possible(Bound a) const { return known(a).possibleOnes(); }
  bool non_negative(Bound a) const { return known(a).smin >= 0; }
  bool product_fits(uint64_t a, uint64_t b) const { return __uint128_t{a} * b <= mask; }
  bool fits_signed(Bound a, unsigned size) const;

  /// For n / d as the upper half of n * m, shifted right by log2(d): m, or 0 if there is none that
  /// is right for every n up to the largest.
  uint64_t udiv_multiplier(uint64_t d, uint64_t largest) const;
  /// The low bits of an m that has one bit more, and is right for every n.
  uint64_t long_multiplier(uint64_t d, bool isSigned) const;

private:
  static uint64_t encode(std::integral auto number, unsigned /*size*/) { return number; }
  static uint64_t encode(double number, unsigned size) { return encodeFloat(number, size); }

  const Match &match_;
  FloatControls controls_;
  ValueFacts *facts_;
  const Block *where_;
};
// NOLINTEND(readability-identifier-naming, misc-non-private-member-variables-in-classes)

} // namespace spirnir::rules
