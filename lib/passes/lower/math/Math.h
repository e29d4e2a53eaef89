// Definitions of the mathematical ops that meet OpenCL's precision and edge cases, at 32 and at 64
// bits. They need only a fused multiply-add, division, a square root, rounding and exponents.
//
// Each is one formula for both sizes, and has no branch and no fitted constant. An argument is
// reduced exactly or nearly so, in a Pair where that takes more digits than a float has, and then
// goes into a Taylor series with as many terms as the size needs.
#pragma once

#include "edit/Formula.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir::formula {

/// The sum of two floats, of which the second is within a few units in the first's last place.
/// Where `high` is not finite, `low` means nothing.
struct Pair {
  Term high, low;

  Term rounded() const { return high + low; }
};

/// A constant to 106 bits.
struct Precise {
  double high, low;

  constexpr Precise times(double powerOfTwo) const { return {high * powerOfTwo, low * powerOfTwo}; }
  /// With the size of the term.
  Pair like(Term term) const;
};
inline constexpr Precise kPi{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
inline constexpr Precise kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

// Pairs.cpp
Pair exactSum(Source a, Term b);
Pair exactProduct(Term a, Source b);
Pair operator-(Pair a);
Pair operator+(Pair a, Pair b);
Pair operator+(Pair a, Term b);
Pair operator*(Pair a, Pair b);
Pair operator*(Pair a, Term b);
Pair operator/(Pair a, Pair b);
Pair choose(Term condition, Pair a, Pair b);
inline Pair pairOf(Term a) { return {a, a.real(0)}; }
/// Σ coefficient(k)·xᵏ, up to the first term that cannot matter where |x| ≤ largest.
Term series(Term x, double largest, llvm::function_ref<double(int)> coefficient);
double factorial(int n);

// Exponentials.cpp
/// eˣ = (1 + fraction)·2^power, with an integer power.
struct Exponential {
  Term fraction, power;

  explicit Exponential(Pair x);
  Term value() const { return scaled(1 + fraction, power); }
};
/// Of a positive number. Zero and infinity give an infinite `high`.
Pair preciseLog(Term x);
Term exponential(AluOp op, Term x);
Term logarithm(AluOp op, Term x);
Term hyperbolic(AluOp op, Term x);
Term power(AluOp op, Term x, Term y);

// Angles.cpp
Term circular(AluOp op, Term x);
/// Of the point (x, y).
Term angleOf(Term y, Term x);
Term hypotenuse(Term x, Term y);

// Remainders.cpp
Term remainderOf(AluOp op, Term x, Term y);

// Special.cpp
Term errorFunction(AluOp op, Term x);
Term gammaFunction(AluOp op, Term x);

} // namespace spirnir::formula
