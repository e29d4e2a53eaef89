// Long float formulas, written as mathematics. An operation on a Term builds its instruction, and a
// plain number in it becomes a constant of the size and kind that the op needs there.
#pragma once

#include "spirnir/Builder.h"

#include <algorithm>
#include <limits>

namespace spirnir::formula {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

struct Term {
  Builder *builder;
  Instr *value;

  unsigned bitSize() const { return value->bitSize(); }
  /// Of a float's significand.
  int digits() const { return bitSize() == 64 ? 53 : bitSize() == 32 ? 24 : 11; }
  /// Constants of its size.
  Term real(double number) const { return {builder, builder->immFloat(number, bitSize())}; }
  Term integer(uint64_t bits) const { return {builder, builder->immInt(bits, bitSize())}; }
  /// Of the given size: a float as a float, or as an integer, and an integer as a float.
  Term resized(unsigned size) const {
    return converted(ScalarKind::Float, ScalarKind::Float, size);
  }
  Term toInteger() const { return converted(ScalarKind::Float, ScalarKind::Int, 32); }
  Term toReal(unsigned size) const { return converted(ScalarKind::Int, ScalarKind::Float, size); }
  Term converted(ScalarKind from, ScalarKind to, unsigned size) const {
    return {builder, builder->convert(value, from, to, size)};
  }
};

/// A term or a number.
class Source {
public:
  Source(Term term) : term_(term) {}
  Source(double number) : number_(number), isReal_(true) {}
  Source(int number) : number_(number) {}

private:
  friend Term compute(AluOp op, std::initializer_list<Source> srcs);
  Term term_{};
  double number_ = 0;
  bool isReal_ = false;
};

/// At least one source is a term, and one of each size that the op leaves open.
Term compute(AluOp op, std::initializer_list<Source> srcs);

inline Term operator-(Term a) { return compute(AluOp::fneg, {a}); }
inline Term operator+(Source a, Source b) { return compute(AluOp::fadd, {a, b}); }
inline Term operator-(Source a, Source b) { return compute(AluOp::fsub, {a, b}); }
inline Term operator*(Source a, Source b) { return compute(AluOp::fmul, {a, b}); }
inline Term operator/(Source a, Source b) { return compute(AluOp::fdiv, {a, b}); }
inline Term operator<(Source a, Source b) { return compute(AluOp::flt, {a, b}); }
inline Term operator>(Source a, Source b) { return b < a; }
inline Term operator>=(Source a, Source b) { return compute(AluOp::fge, {a, b}); }
inline Term operator<=(Source a, Source b) { return b >= a; }
inline Term equal(Source a, Source b) { return compute(AluOp::feq, {a, b}); }
/// On booleans and on integers.
inline Term operator&(Source a, Source b) { return compute(AluOp::iand, {a, b}); }
inline Term operator|(Source a, Source b) { return compute(AluOp::ior, {a, b}); }
inline Term operator^(Source a, Source b) { return compute(AluOp::ixor, {a, b}); }
inline Term operator!(Term a) { return compute(AluOp::inot, {a}); }

/// A number that is chosen is a float if it is a double.
inline Term choose(Term condition, Source a, Source b) {
  return compute(AluOp::bcsel, {condition, a, b});
}
inline Term fused(Source a, Source b, Source c) { return compute(AluOp::ffma, {a, b, c}); }
inline Term magnitude(Term a) { return compute(AluOp::fabs, {a}); }
inline Term withSignOf(Source a, Term sign) { return compute(AluOp::fcopysign, {a, sign}); }
inline Term negatedIf(Term condition, Term a) { return choose(condition, -a, a); }
inline Term squareRoot(Term a) { return compute(AluOp::fsqrt, {a}); }
inline Term nearest(Term a) { return compute(AluOp::fround_even, {a}); }
inline Term floorOf(Term a) { return compute(AluOp::ffloor, {a}); }
inline Term wholePart(Term a) { return compute(AluOp::ftrunc, {a}); }
/// The power is an integer.
inline Term scaled(Source a, Source power) { return compute(AluOp::ldexp, {a, power}); }
inline Term isNan(Term a) { return compute(AluOp::fisnan, {a}); }
inline Term isInfinite(Term a) { return compute(AluOp::fisinf, {a}); }
/// Infinities are whole and even.
inline Term isWhole(Term a) { return equal(wholePart(a), a); }
inline Term isOdd(Term a) { return isWhole(a) & !isWhole(a * 0.5); }
inline Term hasSignBit(Term a) { return compute(AluOp::ilt, {a, 0}); }
inline Term hasBits(Term a, int mask) { return compute(AluOp::ine, {a & mask, 0}); }

} // namespace spirnir::formula
