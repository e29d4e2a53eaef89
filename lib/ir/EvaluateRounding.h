// Float formats, and arithmetic that is rounded to one of them exactly once.
//
// A double holds any number of any format, so it carries the operands. Where the host's arithmetic
// would round twice, or in the wrong direction, the result is worked out in integers: the thread's
// floating-point environment is the driver's, and is never changed.
#pragma once

#include <cstdint>

namespace spirnir {

struct FloatFormat {
  uint8_t exponentBits;
  uint8_t fractionBits;
  /// E4M3 has none: its last exponent holds numbers, and one NaN.
  bool hasInfinity = true;

  constexpr unsigned bitSize() const { return 1U + exponentBits + fractionBits; }
  constexpr int bias() const { return (1 << (exponentBits - 1)) - 1; }
  constexpr uint64_t signBit() const { return uint64_t{1} << (bitSize() - 1); }
  constexpr uint64_t smallestNormal() const { return uint64_t{1} << fractionBits; }
  constexpr uint64_t largest() const {
    return hasInfinity ? signBit() - smallestNormal() - 1 : signBit() - 2;
  }
  /// The quiet NaN that stands for every NaN result, so that no host's own shows.
  constexpr uint64_t nan() const {
    return largest() + 1 + (hasInfinity ? smallestNormal() / 2 : 0);
  }
};

inline constexpr FloatFormat kHalf{5, 10}, kSingle{8, 23}, kDouble{11, 52}, kBFloat{8, 7},
    kE4M3{4, 3, false}, kE5M2{5, 2};

constexpr FloatFormat ieeeFormat(unsigned bitSize) {
  return bitSize == 16 ? kHalf : bitSize == 32 ? kSingle : kDouble;
}

/// A format under a shader's float controls. Results are the format's bits.
struct FloatUnit {
  FloatFormat format;
  bool towardZero = false; ///< Otherwise to nearest, and ties to even.
  bool flushDenormals = false;
  bool saturate = false; ///< What is too large, infinity included, becomes the largest number.

  double decode(uint64_t bits) const;
  uint64_t encode(double value) const;
  uint64_t flush(uint64_t bits) const {
    uint64_t sign = bits & format.signBit();
    return flushDenormals && (bits ^ sign) < format.smallestNormal() ? sign : bits;
  }

  uint64_t fromInteger(uint64_t magnitude, bool negative) const;
  uint64_t fromSigned(int64_t value) const {
    const auto bits = static_cast<uint64_t>(value);
    return fromInteger(value < 0 ? -bits : bits, value < 0);
  }
  uint64_t add(double a, double b) const;
  uint64_t multiply(double a, double b) const;
  uint64_t multiplyAdd(double a, double b, double c) const;
  uint64_t divide(double a, double b) const;
  uint64_t squareRoot(double a) const;
  /// a times 2 to the given power.
  uint64_t scale(double a, int32_t power) const;
};

} // namespace spirnir
