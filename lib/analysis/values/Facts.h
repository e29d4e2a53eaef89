// What can be known of a number without running the shader, and how each ALU op carries that on.
#pragma once

#include "spirnir/Ops.h"

#include <limits>

namespace spirnir {

/// Known bits, and the range read as unsigned and as signed. Each is kept as tight as the others
/// imply. Facts that contradict each other belong to code that never runs, and may say anything.
struct IntegerFacts {
  uint64_t zeros, ones;
  uint64_t umin, umax;
  int64_t smin, smax;
  unsigned bitSize;

  /// Word by word. The compiler's copy moves two at a time, and stalls on facts just written.
  void assign(const IntegerFacts &from) {
    zeros = from.zeros;
    ones = from.ones;
    umin = from.umin;
    umax = from.umax;
    smin = from.smin;
    smax = from.smax;
    bitSize = from.bitSize;
  }
  IntegerFacts copy() const { return {zeros, ones, umin, umax, smin, smax, bitSize}; }

  static IntegerFacts unknown(unsigned bitSize) {
    uint64_t mask = UINT64_MAX >> (64 - bitSize);
    auto most = static_cast<int64_t>(mask / 2);
    return {0, 0, 0, mask, -most - 1, most, bitSize};
  }
  static IntegerFacts constant(uint64_t value, unsigned bitSize) {
    unsigned unused = 64 - bitSize;
    int64_t asSigned = static_cast<int64_t>(value << unused) >> unused;
    return {~value << unused >> unused, value, value, value, asSigned, asSigned, bitSize};
  }
  static IntegerFacts unsignedRange(uint64_t least, uint64_t most, unsigned bitSize);
  static IntegerFacts signedRange(int64_t least, int64_t most, unsigned bitSize);
  static IntegerFacts knownBits(uint64_t zeros, uint64_t ones, unsigned bitSize);

  uint64_t mask() const { return UINT64_MAX >> (64 - bitSize); }
  uint64_t possibleOnes() const { return ~zeros & mask(); }
  bool isUnknown() const {
    return !zeros && !ones && umin == 0 && umax == mask() &&
           static_cast<uint64_t>(smax) - static_cast<uint64_t>(smin) == mask();
  }
  bool isConstant() const { return umin == umax; }
  bool contains(uint64_t value) const;
  /// Whether no number fits both.
  bool excludes(const IntegerFacts &other) const;

  /// Of a number that is one or the other, and of one that is both.
  IntegerFacts either(const IntegerFacts &other) const;
  IntegerFacts both(const IntegerFacts &other) const;
};

/// The bounds are of the values that are not NaNs, and do not tell the two zeros apart.
struct FloatFacts {
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  bool mayBeNaN = true;
  bool isIntegral = false; ///< As an infinity is, too.

  static FloatFacts constant(double value);
  bool isUnbounded() const {
    return lowest < -std::numeric_limits<double>::max() &&
           highest > std::numeric_limits<double>::max();
  }
  bool contains(double value) const;
  FloatFacts either(const FloatFacts &other) const;
};

/// Whether factsOfOp() makes anything of the op's sources.
bool carriesIntegerFacts(AluOp op);
/// Whether nothing is known of the result once nothing is known of any one source.
bool needsFactsOfAll(AluOp op);
/// For an op that works on each component by itself; `bitSize` is the result's.
IntegerFacts factsOfOp(AluOp op, unsigned bitSize, std::span<const IntegerFacts> srcs);
/// The same, where only the float sources count. It holds for any rounding that Vulkan allows.
FloatFacts factsOfOp(AluOp op, std::span<const FloatFacts> srcs, bool sourcesAreEqual);

} // namespace spirnir
