// The error function and the gamma function.
#include "passes/lower/math/Math.h"

#include <cmath>
#include <numbers>

namespace spirnir::formula {
namespace {

constexpr Precise kLnOfPi{0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57};
constexpr Precise kLnOfRootTwoPi{0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};

/// For |x| ≤ 1.
Term erfNearZero(Term x) {
  return x * series(x * x, 1, [](int k) {
           return (k % 2 ? -2 : 2) * std::numbers::inv_sqrtpi / (factorial(k) * (2 * k + 1));
         });
}

// For x ≥ 1, erfc x = (x/π) e^(−x²) ∫ e^(−t²)/(t² + x²) dt over all t. The trapezoid rule with a
// step of ½ is right to 7e−18, once the poles at ±ix are allowed for where x < 2π.
Term erfcFarOut(Term x) {
  constexpr double kUnderflows = 28, kStep = 0.5;
  x = choose(x > kUnderflows, kUnderflows, x);
  const Pair square = exactProduct(x, x);
  Term sum = x.real(0);
  for (int k = x.bitSize() == 64 ? 12 : 8; k >= 0; --k) {
    const double t = k * kStep;
    sum = sum + (k ? 2 : 1) * std::exp(-t * t) / (square.high + t * t);
  }
  const Exponential bell(-square);
  const Term value = scaled(x * sum * (kStep / kPi.high) * (1 + bell.fraction), bell.power);
  const Term poles = 2 / (exponential(AluOp::fexp, x * (2 * kPi.high / kStep)) - 1);
  return choose(x < kPi.high / kStep, value - poles, value);
}

Pair logOfPair(Pair x) { return preciseLog(x.high) + x.low / x.high; }

// ln Γ(z + 1) for z ≥ 0. Stirling's series wants an argument of 10 or more, which
// Γ(w + 1) = w·Γ(w) provides.
Pair logOfFactorial(Term z) {
  constexpr int kLeast = 10;
  // The Bernoulli numbers B₂ₖ over 2k(2k − 1).
  static constexpr double kStirling[] = {1.0 / 12,    -1.0 / 360,       1.0 / 1260,
                                         -1.0 / 1680, 1.0 / 1188,       -691.0 / 360360,
                                         1.0 / 156,   -3617.0 / 122400, 43867.0 / 244188};
  Pair product = exactSum(1, z);
  for (int i = 2; i < kLeast; ++i)
    product = product * exactSum(i, z);
  const Term isSmall = z < kLeast;
  product = choose(isSmall, product, pairOf(z.real(1)));
  const Pair w = exactSum(choose(isSmall, z.real(kLeast), 1.0), z);

  const Term inverse = 1 / w.high;
  const Term correction = inverse * series(inverse * inverse, 1.0 / (kLeast * kLeast),
                                           [](int k) { return kStirling[k]; });
  return (w + z.real(-0.5)) * logOfPair(w) + -w + kLnOfRootTwoPi.like(z) + correction +
         -logOfPair(product);
}

} // namespace

Term errorFunction(AluOp op, Term x) {
  const Term isNear = magnitude(x) < 1, near = erfNearZero(x), far = erfcFarOut(magnitude(x));
  if (op == AluOp::ferf)
    return choose(isNear, near, withSignOf(1 - far, x));
  return choose(isNear, 1 - near, choose(x < 0, 2 - far, far));
}

// Γ(z) = z!/z, and by reflection Γ(−z) = −π/(z!·sin πz). The logarithm has twice the digits, so
// its exponential is still good to a few units in the last place.
Term gammaFunction(AluOp op, Term x) {
  const Term z = magnitude(x), isNegative = x < 0, isPole = isNegative & isWhole(x);
  const Term sine = circular(AluOp::fsinpi, z);
  // Nearer to zero only the sign differs, and the sine could be a denormal.
  const Term reflects = x < -0x1p-64;
  const Pair ofFactorial = logOfFactorial(z);
  const Pair value = choose(reflects, kLnOfPi.like(x) + -ofFactorial, ofFactorial) +
                     -preciseLog(choose(reflects, magnitude(sine), z));
  // There the sums above could overflow before the result does.
  const Term isHuge = x > 0x1p60;
  if (op == AluOp::flgamma) {
    const Term usual = choose(equal(x, 1) | equal(x, 2), 0.0, value.high);
    return choose(isPole | equal(x, 0), kInfinity,
                  choose(isHuge, x * (preciseLog(x).high - 1), usual));
  }
  const Term usual = negatedIf(isNegative & (sine > 0), Exponential(value).value());
  return choose(isPole, kNotANumber, choose(isHuge | equal(x, 0), withSignOf(kInfinity, x), usual));
}

} // namespace spirnir::formula
