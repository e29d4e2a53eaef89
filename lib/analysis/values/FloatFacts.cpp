// Only what survives any rounding is kept: signs, magnitudes up to one, and the bounds that ops
// which do not round pass on.
#include "analysis/values/Facts.h"

#include <algorithm>
#include <cmath>

namespace spirnir {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool isFinite(const FloatFacts &a) {
  return !a.mayBeNaN && std::isfinite(a.lowest) && std::isfinite(a.highest);
}

/// The bounds moved outward to -∞, -1, 0, 1 or ∞, which every format holds exactly.
FloatFacts coarse(FloatFacts a) {
  auto below = [](double x) { return x >= 1 ? 1 : x >= 0 ? 0 : x >= -1 ? -1 : -kInfinity; };
  return {below(a.lowest), -below(-a.highest), a.mayBeNaN, a.isIntegral};
}

FloatFacts negated(const FloatFacts &a) {
  return {-a.highest, -a.lowest, a.mayBeNaN, a.isIntegral};
}

FloatFacts floatSum(FloatFacts a, FloatFacts b) {
  bool mayBeNaN = !isFinite(a) || !isFinite(b);
  a = coarse(a);
  b = coarse(b);
  return coarse(
      {a.lowest + b.lowest, a.highest + b.highest, mayBeNaN, a.isIntegral && b.isIntegral});
}

FloatFacts floatProduct(const FloatFacts &a, const FloatFacts &b, bool isSquare) {
  auto isSmall = [](const FloatFacts &x) { return x.lowest >= -1 && x.highest <= 1; };
  double largest = isSmall(a) && isSmall(b) ? 1 : kInfinity;
  bool isPositive =
      isSquare || (a.lowest >= 0 && b.lowest >= 0) || (a.highest <= 0 && b.highest <= 0);
  return {isPositive ? 0 : -largest, largest, !isFinite(a) || !isFinite(b),
          a.isIntegral && b.isIntegral};
}

/// A NaN loses to the other operand, whatever that is.
FloatFacts maximum(const FloatFacts &a, const FloatFacts &b) {
  double lowest = std::max(a.lowest, b.lowest);
  lowest = std::min({lowest, a.mayBeNaN ? b.lowest : lowest, b.mayBeNaN ? a.lowest : lowest});
  return {lowest, std::max(a.highest, b.highest), a.mayBeNaN && b.mayBeNaN,
          a.isIntegral && b.isIntegral};
}

} // namespace

FloatFacts FloatFacts::constant(double value) {
  if (std::isnan(value))
    return {};
  // A denormal may be read as zero, and those of a half float are the largest.
  if (std::fabs(value) < 0x1p-14)
    return {std::min(value, 0.0), std::max(value, 0.0), false, value == 0};
  return {value, value, false, value == std::floor(value)};
}

bool FloatFacts::contains(double value) const {
  if (std::isnan(value))
    return mayBeNaN;
  return value >= lowest && value <= highest && (!isIntegral || value == std::floor(value));
}

FloatFacts FloatFacts::either(const FloatFacts &other) const {
  return {std::min(lowest, other.lowest), std::max(highest, other.highest),
          mayBeNaN || other.mayBeNaN, isIntegral && other.isIntegral};
}

FloatFacts factsOfOp(AluOp op, std::span<const FloatFacts> srcs, bool sourcesAreEqual) {
  using enum AluOp;
  const FloatFacts &a = srcs[0], &b = srcs[srcs.size() > 1], &last = srcs.back();
  switch (op) {
  case mov: return a;
  case bcsel: return b.either(last);
  case fneg: return negated(a);
  case fabs:
    return {std::max({a.lowest, -a.highest, 0.0}), std::max(-a.lowest, a.highest), a.mayBeNaN,
            a.isIntegral};
  case fsign: return {a.lowest >= 0 ? 0.0 : -1.0, 1, a.mayBeNaN, true};
  case fadd: return floatSum(a, b);
  case fsub: return floatSum(a, negated(b));
  case fmul: return floatProduct(a, b, sourcesAreEqual);
  case ffma:
  case ffma_weak: return floatSum(floatProduct(a, b, sourcesAreEqual), last);
  case fmax: return maximum(a, b);
  case fmin: return negated(maximum(negated(a), negated(b)));
  case fsat: return {0, 1, false, a.isIntegral};
  case ffract: return {0, 1, !isFinite(a), false};
  case ftrunc:
  case ffloor:
  case fceil:
  case fround_even: return {std::floor(a.lowest), std::ceil(a.highest), a.mayBeNaN, true};
  case fsqrt: return {0, kInfinity, a.mayBeNaN || a.lowest < 0, false};
  case fexp:
  case fexp2: return {0, kInfinity, a.mayBeNaN, false};
  case f2f16:
  case f2f16_rtne:
  case f2f16_rtz:
  case f2f32:
  case f2f64: return coarse(a);
  case b2f32: return {0, 1, false, true};
  case u2f16:
  case u2f32:
  case u2f64: return {0, kInfinity, false, true};
  case i2f16:
  case i2f32:
  case i2f64: return {-kInfinity, kInfinity, false, true};
  default: return {};
  }
}

} // namespace spirnir
