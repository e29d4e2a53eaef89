// Sines, cosines, tangents and their inverses.
#include "passes/lower/math/Math.h"

#include <llvm/ADT/SmallVector.h>

#include <bit>
#include <cmath>

namespace spirnir::formula {
namespace {

/// The binary digits of 2/π, 48 at a time.
constexpr uint64_t kTwoOverPi[] = {
    0xa2f9836e4e44, 0x1529fc2757d1, 0xf534ddc0db62, 0x95993c439041, 0xfe5163abdebb,
    0xc561b7246e3a, 0x424dd2e00649, 0x2eea09d1921c, 0xfe1deb1cb129, 0xa73ee88235f5,
    0x2ebb4484e99c, 0x7026b45f7e41, 0x3991d6398353, 0x39f49c845f8b, 0xbdf9283b1ff8,
    0x97ffde05980f, 0xef2f118b5a0a, 0x6d1f6d367ecf, 0x27cb09b74f46, 0x3f669e5fea2d,
    0x7527bac7ebe5, 0xf17b3d0739f7, 0x8a5292ea6bfb, 0x5fb11f8d5d08, 0x56033046fc7b};
/// So many groups of digits leave a full significand, even where x lies as near to a multiple of
/// π/2 as any float does.
constexpr unsigned kGroupsUsed = 5;

/// quadrant·π/2 + rest, with |rest| about π/4 at most.
struct Angle {
  Term quadrant; ///< An integer, of which two bits count.
  Pair rest;
};

/// kGroupsUsed groups of the digits, from an integer position on. Each bit of the position shifts
/// the table or leaves it.
llvm::SmallVector<Term> digitsFrom(Term position, unsigned lastPosition, int groupBits, Term like) {
  llvm::SmallVector<Term> groups;
  for (unsigned i = 0; i < lastPosition + kGroupsUsed; ++i) {
    const uint64_t digits =
        groupBits == 48 ? kTwoOverPi[i] : kTwoOverPi[i / 2] >> (i % 2 ? 0 : 24) & 0xffffff;
    groups.push_back(like.real(static_cast<double>(digits)));
  }
  for (unsigned step = std::bit_floor(lastPosition); step; step /= 2) {
    const Term shifts = hasBits(position, static_cast<int>(step));
    const size_t kept = step - 1 + kGroupsUsed;
    for (size_t i = 0; i < kept && i + step < groups.size(); ++i)
      groups[i] = choose(shifts, groups[i + step], groups[i]);
    groups.truncate(std::min(kept, groups.size()));
  }
  return groups;
}

// The method is Payne and Hanek's: x·2/π modulo 4, where the leading digits of 2/π, whose products
// with x are multiples of 4, are skipped. Each product is exact, and so is taking a whole number
// off a float. The large parts come first, so what cancels does so before anything is rounded.
Angle reduceRadians(Term x) {
  const int groupBits = x.bitSize() == 64 ? 48 : 24, kept = x.digits() + 2;
  const int largestExponent = x.bitSize() == 64 ? 1024 : 128;
  const Term excess =
      compute(AluOp::imax, {compute(AluOp::isub, {compute(AluOp::frexp_exp, {x}), kept}), 0});
  const Term skipped = ((excess.toReal(32) + 0.5) * (1.0 / groupBits)).toInteger();
  Term weight = scaled(x, compute(AluOp::imul, {skipped, -groupBits}));

  Pair turns = pairOf(x.real(0));
  Term quadrant = x.real(0);
  unsigned position = 0;
  for (Term group : digitsFrom(skipped, (largestExponent - kept) / groupBits, groupBits, x)) {
    weight = weight * std::ldexp(1.0, -groupBits);
    const Pair product = exactProduct(weight, group);
    // From the fourth group on, a product is far below 1.
    if (position++ >= 3) {
      turns = turns + product;
      continue;
    }
    for (Term part : {product.high, product.low}) {
      turns = turns + fused(nearest(part * 0.25), -4, part);
      const Term whole = nearest(turns.high);
      turns.high = turns.high - whole;
      quadrant = quadrant + whole;
    }
  }
  const Term isReduced = x <= kPi.high / 4;
  return {choose(isReduced, 0.0, quadrant).toInteger(),
          choose(isReduced, pairOf(x), kPi.times(0.5).like(x) * turns)};
}

Angle reduceHalfTurns(Term x) {
  const Term turn = fused(wholePart(x * 0.5), -2, x), quadrant = nearest(turn * 2);
  return {quadrant.toInteger(), kPi.like(x) * fused(quadrant, -0.5, turn)};
}

double alternating(int k) { return k % 2 ? -1 : 1; }

} // namespace

Term circular(AluOp op, Term x) {
  using enum AluOp;
  const bool inHalfTurns = op == fsinpi || op == fcospi;
  const auto [quadrant, rest] = (inHalfTurns ? reduceHalfTurns : reduceRadians)(magnitude(x));
  const Term square = rest.high * rest.high;
  constexpr double kLargestSquare = 0.62;
  const Term sineTail =
      series(square, kLargestSquare, [](int k) { return -alternating(k) / factorial(2 * k + 3); });
  const Term cosineTail =
      series(square, kLargestSquare, [](int k) { return -alternating(k) / factorial(2 * k + 2); });
  const Term sine = rest.high + fused(rest.high * square, sineTail, rest.low);
  const Term cosine = 1 + fused(square, cosineTail, -(rest.high * rest.low));

  if (op == ftan) {
    const Term swaps = hasBits(quadrant, 1);
    return negatedIf(hasSignBit(x), choose(swaps, -cosine, sine) / choose(swaps, sine, cosine));
  }
  const bool isCosine = op == fcos || op == fcospi;
  const Term shifted = isCosine ? compute(iadd, {quadrant, 1}) : quadrant;
  const Term upper = choose(hasBits(shifted, 1), cosine, sine);
  // A subtraction leaves a zero positive.
  const Term value = choose(hasBits(shifted, 2), 0 - upper, upper);
  return isCosine ? value : negatedIf(hasSignBit(x), value);
}

// Symmetries bring the point into the first octant, and a turn by π/4 then to within π/8 of an
// axis.
Term angleOf(Term y, Term x) {
  const Term across = magnitude(x), up = magnitude(y), isSteep = across < up;
  const Term least = choose(isSteep, across, up), most = choose(isSteep, up, across);
  const Term slope = choose(equal(least, most), choose(equal(most, 0), most, 1.0), least / most);
  constexpr double kTangentOfEighth = 0.4143;
  const Term isTurned = slope > kTangentOfEighth;
  const Term t = choose(isTurned, (slope - 1) / (slope + 1), slope), square = t * t;
  const Term tail = series(square, kTangentOfEighth * kTangentOfEighth,
                           [](int k) { return -alternating(k) / (2 * k + 3); });
  auto offset = [&](double ofPi, Term angle) {
    const Pair start = kPi.times(ofPi).like(x);
    return start.high + (start.low + angle);
  };
  Term angle = fused(t * square, tail, t);
  angle = choose(isTurned, offset(0.25, angle), angle);
  angle = choose(isSteep, offset(0.5, -angle), angle);
  return withSignOf(choose(hasSignBit(x), offset(1, -angle), angle), y);
}

// An infinity wins even over a NaN.
Term hypotenuse(Term x, Term y) {
  const Term exponent =
      compute(AluOp::frexp_exp, {compute(AluOp::fmax, {magnitude(x), magnitude(y)})});
  const Term down = compute(AluOp::ineg, {exponent}), a = scaled(x, down), b = scaled(y, down);
  return choose(isInfinite(x) | isInfinite(y), kInfinity,
                scaled(squareRoot(fused(a, a, b * b)), exponent));
}

} // namespace spirnir::formula
