#include "ir/EvaluateMath.h"

#include <cmath>
#include <numbers>

namespace spirnir::math {
namespace {

using Widest = long double;

/// sin(π(x + halves / 2)) for x ≥ 0. Taking the nearest half off x is exact.
double shiftedSinPi(double x, int halves) {
  if (!std::isfinite(x))
    return NAN;
  const double turn = std::fmod(x, 2), nearest = std::nearbyint(2 * turn);
  const Widest angle = (turn - nearest / 2) * std::numbers::pi_v<Widest>;
  const int quadrant = static_cast<int>(nearest) + halves;
  const auto value = static_cast<double>(quadrant & 1 ? std::cos(angle) : std::sin(angle));
  return quadrant & 2 ? 0 - value : value;
}

} // namespace

double root(double x, int32_t n) {
  const bool isOdd = n % 2 != 0;
  if (n == 0 || (x < 0 && !isOdd))
    return NAN;
  const auto magnitude = static_cast<double>(std::pow(Widest{std::fabs(x)}, Widest{1} / n));
  return isOdd ? std::copysign(magnitude, x) : magnitude;
}

double sinPi(double x) { return std::signbit(x) ? -shiftedSinPi(-x, 0) : shiftedSinPi(x, 0); }
double cosPi(double x) { return shiftedSinPi(std::fabs(x), 1); }
double erfc(double x) { return static_cast<double>(std::erfc(Widest{x})); }
double gamma(double x) { return static_cast<double>(std::tgamma(Widest{x})); }

// std::lgamma writes a global.
double logGamma(double x) {
  int sign = 0;
  return static_cast<double>(lgammal_r(x, &sign));
}

// The C library promises only three bits.
int32_t lowQuotient(double x, double y) {
  constexpr int32_t kModulus = 128;
  if (std::isnan(std::remainder(x, y)) || std::isinf(y))
    return 0;
  const double divisor = std::fabs(y), rest = std::fmod(std::fabs(x), kModulus * divisor);
  const double quotient = rest / divisor - std::remainder(rest, divisor) / divisor;
  const int32_t low = static_cast<int32_t>(std::nearbyint(quotient)) % kModulus;
  return std::signbit(x) != std::signbit(y) ? -low : low;
}

} // namespace spirnir::math
