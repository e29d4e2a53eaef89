// What the rows of EvaluateCommon.def are written with.
#pragma once

#include "ir/EvaluateRounding.h"

#include <bit>
#include <cmath>
#include <limits>

namespace spirnir {

/// FloatUnit for 32 bits, rounding to nearest and keeping denormals. There the host's own
/// arithmetic gives the same bits, once every NaN is made the one NaN.
struct HostUnit {
  static constexpr FloatFormat format = kSingle; // NOLINT(readability-identifier-naming)

  static float decode(uint32_t bits) { return std::bit_cast<float>(bits); }
  template <class Real> static uint32_t encode(Real value) {
    const auto rounded = static_cast<float>(value);
    return std::isnan(rounded) ? static_cast<uint32_t>(kSingle.nan())
                               : std::bit_cast<uint32_t>(rounded);
  }
  static uint32_t flush(uint32_t bits) { return bits; }

  static uint32_t fromInteger(uint32_t magnitude, bool negative) {
    const auto value = static_cast<float>(magnitude);
    return std::bit_cast<uint32_t>(negative ? -value : value);
  }
  static uint32_t fromSigned(int32_t value) {
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  static uint32_t add(float a, float b) { return encode(a + b); }
  static uint32_t multiply(float a, float b) { return encode(a * b); }
  static uint32_t multiplyAdd(float a, float b, float c) { return encode(std::fma(a, b, c)); }
  static uint32_t divide(float a, float b) { return encode(a / b); }
  static uint32_t squareRoot(float a) { return encode(std::sqrt(a)); }
};

/// Negative zero is the smaller zero, which keeps fmin and fmax commutative.
template <class Real> Real smaller(Real a, std::type_identity_t<Real> b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}
template <class Real> Real larger(Real a, std::type_identity_t<Real> b) { return -smaller(-a, -b); }

/// Takes a NaN to zero.
template <class Integer, class Real> Integer saturatingCast(Real value) {
  using Range = std::numeric_limits<Integer>;
  constexpr Real kPastLargest = 2 * static_cast<Real>(Integer{1} << (Range::digits - 1));
  if (value >= kPastLargest)
    return Range::max();
  if (value <= static_cast<Real>(Range::min()))
    return Range::min();
  return std::isnan(value) ? 0 : static_cast<Integer>(value);
}

/// With the sign of the dividend.
template <class Signed> Signed remainderOf(Signed a, Signed b) {
  return b == 0 || b == -1 ? 0 : a % b;
}
/// With the sign of the divisor.
template <class Signed> Signed modulusOf(Signed a, Signed b) {
  const Signed rest = remainderOf(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

} // namespace spirnir
