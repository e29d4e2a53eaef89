// Exponentials, logarithms, and what follows from them.
#include "passes/lower/math/Math.h"

#include <numbers>

namespace spirnir::formula {
namespace {

constexpr Precise kLn10{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr Precise kLog2OfE{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr Precise kLog10OfE{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr Precise kThird{0x1.5555555555555p-2, 0x1.5555555555555p-56};
/// Beyond it, e⁻ˣ vanishes beside 1.
constexpr double kLargeExponent = 40;

Term expMinusOne(Term x) {
  const Exponential parts(pairOf(x));
  const Term near = scaled(parts.fraction, parts.power) + (scaled(x.real(1), parts.power) - 1);
  return choose(x > kLargeExponent, parts.value(), choose(equal(x, 0), x, near));
}

/// Gives the value where the argument is a positive number.
Term withEdgesOfLog(Term argument, Term value) {
  return choose(
      argument < 0, kNotANumber,
      choose(equal(argument, 0), -kInfinity, choose(isInfinite(argument), argument, value)));
}

// The low part of 1 + x is too small for more than the first term of its series.
Term logOfOnePlus(Term x) {
  const Pair sum = exactSum(1, x), logOfHigh = preciseLog(sum.high);
  const Term value = logOfHigh.high + (logOfHigh.low + sum.low / sum.high);
  return choose(equal(x, 0), x, withEdgesOfLog(sum.high, value));
}

/// Every 32-bit integer, exactly.
Pair pairOfInteger(Term n, unsigned bitSize) {
  return exactSum((n & ~0xff).toReal(bitSize), (n & 0xff).toReal(bitSize));
}

} // namespace

// x = power·ln 2 + r, with |r| ≤ ½ ln 2.
Exponential::Exponential(Pair x) {
  constexpr double kPastEveryRange = 1500;
  const Term isPast = magnitude(x.high) >= kPastEveryRange;
  x = choose(isPast, pairOf(withSignOf(kPastEveryRange, x.high)), x);
  const Pair ln2 = kLn2.like(x.high);
  const Term k = nearest(x.high * kLog2OfE.high);
  const Term r = fused(-k, ln2.high, x.high) + fused(-k, ln2.low, x.low);
  fraction = fused(r * r, series(r, 0.35, [](int i) { return 1 / factorial(i + 2); }), r);
  power = k.toInteger();
}

// x = m·2ᵉ with m near 1, and ln m = 2(s + s³/3 + s⁵/5 + …) for s = (m − 1)/(m + 1). A power
// magnifies the error some 700 times, so the first two terms have twice the digits.
Pair preciseLog(Term x) {
  const Term significand = compute(AluOp::frexp_sig, {x});
  const Term isSmall = significand < std::numbers::sqrt2 / 2;
  const Term m = choose(isSmall, significand * 2, significand);
  const Term exponent = compute(AluOp::frexp_exp, {x}).toReal(x.bitSize());
  const Term e = choose(isSmall, exponent - 1, exponent);

  const Pair s = pairOf(m - 1) / exactSum(1, m), square = s * s;
  const Term rest = series(square.high, 0.03, [](int k) { return 1.0 / (2 * k + 5); });
  const Pair half = s + s * square * (kThird.like(x) + square.high * rest);
  const Pair value = kLn2.like(x) * e + Pair{half.high * 2, half.low * 2};
  return {choose(equal(x, 0), -kInfinity, choose(isInfinite(x), x, value.high)), value.low};
}

Term exponential(AluOp op, Term x) {
  switch (op) {
  case AluOp::fexp2: return Exponential(kLn2.like(x) * x).value();
  case AluOp::fexp10: return Exponential(kLn10.like(x) * x).value();
  case AluOp::fexpm1: return expMinusOne(x);
  default: return Exponential(pairOf(x)).value();
  }
}

Term logarithm(AluOp op, Term x) {
  if (op == AluOp::flog1p)
    return logOfOnePlus(x);
  Pair value = preciseLog(x);
  if (op != AluOp::flog)
    value = value * (op == AluOp::flog2 ? kLog2OfE : kLog10OfE).like(x);
  return withEdgesOfLog(x, value.rounded());
}

// Each is put in terms that do not cancel near zero, and do not overflow before the result does.
Term hyperbolic(AluOp op, Term x) {
  const Term size = magnitude(x);
  auto halfExp = [&] {
    const Exponential parts(pairOf(size));
    return scaled(1 + parts.fraction, compute(AluOp::isub, {parts.power, 1}));
  };
  // Far out, both inverses are ln 2x.
  auto inverse = [&](Term argument, Term excess) {
    const Term isFar = argument > 0x1p28;
    const Term value = logOfOnePlus(choose(isFar, argument - 1, excess));
    return choose(isFar, value + kLn2.high, value);
  };
  switch (op) {
  case AluOp::fsinh: {
    const Term t = expMinusOne(size);
    return withSignOf(choose(size > kLargeExponent, halfExp(), (t + t / (t + 1)) * 0.5), x);
  }
  case AluOp::fcosh: {
    const Term half = halfExp();
    return half + 0.25 / half;
  }
  case AluOp::ftanh: {
    const Term t = expMinusOne(size * 2);
    return withSignOf(choose(size > kLargeExponent / 2, 1.0, t / (t + 2)), x);
  }
  case AluOp::fasinh:
    return withSignOf(inverse(size, size + x * x / (1 + squareRoot(fused(x, x, 1)))), x);
  case AluOp::facosh: {
    const Term t = x - 1;
    return choose(x < 1, kNotANumber, inverse(x, t + squareRoot(fused(t, t, t * 2))));
  }
  default: return withSignOf(logOfOnePlus(size * 2 / (1 - size)) * 0.5, x);
  }
}

// The edge cases are C's. The logarithm's infinities give most of them.
Term power(AluOp op, Term x, Term y) {
  const Term size = magnitude(x);
  const Pair logOfSize = preciseLog(size);
  if (op == AluOp::fpow) {
    const Term value = negatedIf(hasSignBit(x) & isOdd(y), Exponential(logOfSize * y).value());
    const Term isOne = equal(x, 1) | equal(y, 0) | (equal(size, 1) & isInfinite(y));
    return choose(isOne, 1.0, choose((x < 0) & !isInfinite(x) & !isWhole(y), kNotANumber, value));
  }
  const Pair n = pairOfInteger(y, x.bitSize());
  const Term odd = hasBits(y, 1), isZero = equal(n.high, 0);
  const Term value = negatedIf(
      hasSignBit(x) & odd, Exponential(op == AluOp::fpown ? logOfSize * n : logOfSize / n).value());
  return op == AluOp::fpown ? choose(isZero, 1.0, value)
                            : choose(isZero | ((x < 0) & !odd), kNotANumber, value);
}

} // namespace spirnir::formula
