#include "ir/EvaluateRounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace spirnir {
namespace {

using Wide = __uint128_t;
constexpr int kWideBits = 128;

int bitWidth(Wide value) {
  auto high = static_cast<uint64_t>(value >> 64);
  return high ? kWideBits - std::countl_zero(high)
              : 64 - std::countl_zero(static_cast<uint64_t>(value));
}

/// The lowest bit of the result also records whether anything was shifted out. Rounding at two or
/// more places above that bit then gives what rounding the exact value would.
Wide shiftRightSticky(Wide value, int distance) {
  if (distance >= kWideBits)
    return value != 0;
  Wide kept = value >> distance;
  return kept | (kept << distance != value);
}

/// A finite number: the significand times 2 to the exponent.
struct Exact {
  bool negative;
  Wide significand;
  int exponent;

  static Exact of(double value) {
    int exponent = 0;
    double fraction = std::frexp(std::fabs(value), &exponent);
    return {std::signbit(value), static_cast<uint64_t>(fraction * 0x1p53), exponent - 53};
  }
  Exact widenedTo(int bits) const {
    int distance = bits - bitWidth(significand);
    return {negative, significand << distance, exponent - distance};
  }
};

/// Of two numbers that are not zero, and have at most 106 bits.
Exact sum(Exact a, Exact b) {
  a = a.widenedTo(kWideBits - 2);
  b = b.widenedTo(kWideBits - 2);
  if (a.exponent < b.exponent || (a.exponent == b.exponent && a.significand < b.significand))
    std::swap(a, b);
  Wide smaller = shiftRightSticky(b.significand, a.exponent - b.exponent);
  Wide total = a.negative == b.negative ? a.significand + smaller : a.significand - smaller;
  return {a.negative && total != 0, total, a.exponent};
}

uint64_t round(const FloatUnit &unit, Exact value) {
  const FloatFormat &format = unit.format;
  uint64_t sign = value.negative ? format.signBit() : 0;
  if (value.significand == 0)
    return sign;
  int top = value.exponent + bitWidth(value.significand) - 1;
  int biased = std::max(top + format.bias(), 1);
  uint64_t bits = UINT64_MAX;
  if (biased < 1 << format.exponentBits) {
    // Two bits are kept below the last place: the half, and whether there is more.
    int excess = biased - format.bias() - format.fractionBits - 2 - value.exponent;
    auto scaled = static_cast<uint64_t>(excess > 0 ? shiftRightSticky(value.significand, excess)
                                                   : value.significand << -excess);
    bool up = !unit.towardZero && (scaled & 2) && (scaled & 5);
    // The leading one of a normal number, and any carry, run into the exponent.
    bits = (static_cast<uint64_t>(biased - 1) << format.fractionBits) + (scaled >> 2) + up;
  }
  if (bits > format.largest())
    bits = format.largest() + !(unit.towardZero || unit.saturate);
  return unit.flush(sign | bits);
}

bool isOrdinary(double value) { return std::isfinite(value) && value != 0; }

} // namespace

double FloatUnit::decode(uint64_t bits) const {
  bits = flush(bits);
  if (format.bitSize() == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (format.bitSize() == 64)
    return std::bit_cast<double>(bits);
  uint64_t magnitude = bits & (format.signBit() - 1);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude <= format.largest()) {
    int biased = std::max(static_cast<int>(magnitude >> format.fractionBits), 1);
    uint64_t significand = magnitude - (biased - 1) * format.smallestNormal();
    value =
        std::ldexp(static_cast<double>(significand), biased - format.bias() - format.fractionBits);
  } else if (format.hasInfinity && magnitude == format.largest() + 1) {
    value = std::numeric_limits<double>::infinity();
  }
  return bits & format.signBit() ? -value : value;
}

uint64_t FloatUnit::encode(double value) const {
  if (std::isnan(value))
    return format.nan();
  if (std::isinf(value))
    return (value < 0 ? format.signBit() : 0) | (format.largest() + !saturate);
  if (format.bitSize() == 64)
    return flush(std::bit_cast<uint64_t>(value));
  if (format.bitSize() == 32 && !towardZero &&
      std::fabs(value) <= std::numeric_limits<float>::max())
    return flush(std::bit_cast<uint32_t>(static_cast<float>(value)));
  return round(*this, Exact::of(value));
}

uint64_t FloatUnit::fromInteger(uint64_t magnitude, bool negative) const {
  return round(*this, {negative, magnitude, 0});
}

// A double has more than twice the digits of any narrower format, so rounding its sum, product,
// quotient or root to nearest a second time does no harm.
uint64_t FloatUnit::add(double a, double b) const {
  return towardZero ? multiplyAdd(a, 1, b) : encode(a + b);
}

uint64_t FloatUnit::multiply(double a, double b) const {
  return towardZero ? multiplyAdd(a, b, -0.0) : encode(a * b);
}

uint64_t FloatUnit::multiplyAdd(double a, double b, double c) const {
  if (!isOrdinary(a) || !isOrdinary(b))
    return encode(a * b + c);
  if (!std::isfinite(c))
    return encode(c);
  Exact x = Exact::of(a), y = Exact::of(b);
  Exact product{x.negative != y.negative, x.significand * y.significand, x.exponent + y.exponent};
  return round(*this, c == 0 ? product : sum(product, Exact::of(c)));
}

uint64_t FloatUnit::divide(double a, double b) const {
  if (!towardZero || !isOrdinary(a) || !isOrdinary(b))
    return encode(a / b);
  Exact x = Exact::of(a).widenedTo(kWideBits), y = Exact::of(b);
  return round(*this,
               {x.negative != y.negative, x.significand / y.significand, x.exponent - y.exponent});
}

uint64_t FloatUnit::squareRoot(double a) const {
  double root = std::sqrt(a);
  if (!towardZero || !isOrdinary(root))
    return encode(root);
  Exact x = Exact::of(a), r = Exact::of(root);
  bool tooLarge = r.significand * r.significand > x.significand << (x.exponent - 2 * r.exponent);
  return encode(tooLarge ? std::nextafter(root, 0) : root);
}

uint64_t FloatUnit::scale(double a, int32_t power) const {
  if (!isOrdinary(a))
    return encode(a);
  constexpr int32_t kPastEveryRange = 4096;
  Exact value = Exact::of(a);
  value.exponent += std::clamp(power, -kPastEveryRange, kPastEveryRange);
  return round(*this, value);
}

} // namespace spirnir
