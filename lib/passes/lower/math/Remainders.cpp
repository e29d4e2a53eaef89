// Exact remainders, however large the quotient. With x = X·2ᵈ and y = Y in one unit, for whole X
// and Y, the factor 2ᵈ is raised modulo Y by repeated squaring, so no loop runs over the exponent.
#include "passes/lower/math/Math.h"

#include <cmath>

namespace spirnir::formula {
namespace {

/// Of the quotient. The last so many doublings are done whole, so that those bits can be read off.
constexpr int kQuotientBits = 7;

/// The number nearest to zero that is congruent to a whole one.
Term centred(Term a, Term modulus) { return fused(-nearest(a / modulus), modulus, a); }

/// Both factors are centred, so every sum here is a whole number that a float holds.
Term productModulo(Term a, Term b, Term modulus) {
  const Pair product = exactProduct(a, b);
  return centred(centred(product.high, modulus) + product.low, modulus);
}

Term timesPowerOfTwo(Term a, Term exponent, Term modulus) {
  Term factor = modulus.real(1);
  for (int bit = modulus.bitSize() == 64 ? 2048 : 256; bit; bit /= 2) {
    factor = productModulo(factor, factor, modulus);
    factor = choose(hasBits(exponent, bit), centred(factor * 2, modulus), factor);
  }
  return productModulo(centred(a, modulus), factor, modulus);
}

} // namespace

Term remainderOf(AluOp op, Term x, Term y) {
  using enum AluOp;
  auto wholeOf = [](Term a) {
    return compute(frexp_sig, {magnitude(a)}) * std::ldexp(1.0, a.digits());
  };
  const Term modulus = wholeOf(y), unit = compute(frexp_exp, {y});
  const Term gap = compute(isub, {compute(frexp_exp, {x}), unit});
  const Term late = compute(imin, {gap, kQuotientBits});
  const Term early = compute(isub, {gap, late});
  const Term dividend = scaled(
      choose(compute(ieq, {early, 0}), wholeOf(x), timesPowerOfTwo(wholeOf(x), early, modulus)),
      late);

  // The division may round to a tie that is none, or away from one that is.
  Term quotient = nearest(dividend / modulus);
  const Term first = fused(-quotient, modulus, dividend), twice = magnitude(first) * 2;
  const Term isOff = (twice > modulus) | (equal(twice, modulus) & isOdd(quotient));
  quotient = choose(isOff, quotient + withSignOf(1, first), quotient);
  Term rest = fused(-quotient, modulus, dividend);

  const Term isUndefined = isInfinite(x) | equal(y, 0) | isNan(x) | isNan(y);
  const Term staysWhole = isInfinite(y) | compute(ilt, {gap, -1});
  if (op == fremquo) {
    const Term low = quotient.toInteger() & ((1 << kQuotientBits) - 1);
    return choose(isUndefined | staysWhole, 0,
                  choose(hasSignBit(x) ^ hasSignBit(y), compute(ineg, {low}), low));
  }
  if (op != fremainder)
    rest = choose(rest < 0, rest + modulus, rest);
  // Adding zero makes a zero positive.
  Term value = negatedIf(hasSignBit(x), scaled(rest + 0, compute(isub, {unit, x.digits()})));
  value = choose(isUndefined, kNotANumber, choose(staysWhole, x, value));
  if (op == fmod)
    return choose(((value < 0) & (y > 0)) | ((value > 0) & (y < 0)), value + y, value + 0);
  return op == frem ? value + 0 : value;
}

} // namespace spirnir::formula
