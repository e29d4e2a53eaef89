// The instructions of OpenCL.std that are one op, and the math and common ones that are not.
#include "translate/ops/extended/OpenClMath.h"

#include "edit/Formula.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/arithmetic/Arithmetic.h"

#include <cmath>
#include <numbers>

namespace spirnir::translator {
namespace {

using formula::compute, formula::kInfinity, formula::kNotANumber, formula::Term, spv::OpenCl;

/// The op whose sources are the instruction's operands, or else `mov`.
AluOp plainOpOf(OpenCl instruction) {
  using enum AluOp;
  using C = OpenCl;
  // clang-format off
  static constexpr std::pair<OpenCl, AluOp> kPlain[] = {
      {C::acos, facos}, {C::acosh, facosh}, {C::asin, fasin}, {C::asinh, fasinh}, {C::atan, fatan},
      {C::atan2, fatan2}, {C::atanh, fatanh}, {C::ceil, fceil}, {C::copysign, fcopysign},
      {C::cos, fcos}, {C::cosh, fcosh}, {C::cospi, fcospi}, {C::erf, ferf}, {C::erfc, ferfc},
      {C::exp, fexp}, {C::exp2, fexp2}, {C::exp10, fexp10}, {C::expm1, fexpm1}, {C::fabs, fabs},
      {C::floor, ffloor}, {C::fma, ffma}, {C::fmax, fmax}, {C::fmin, fmin}, {C::hypot, fhypot},
      {C::lgamma, flgamma}, {C::log, flog}, {C::log2, flog2}, {C::log10, flog10},
      {C::log1p, flog1p}, {C::mad, ffma_weak}, {C::pow, fpow}, {C::remainder, fremainder},
      {C::rint, fround_even}, {C::rsqrt, frsq}, {C::sin, fsin}, {C::sinh, fsinh},
      {C::sinpi, fsinpi}, {C::sqrt, fsqrt}, {C::tan, ftan}, {C::tanh, ftanh}, {C::tgamma, ftgamma},
      {C::trunc, ftrunc}, {C::fmax_common, fmax}, {C::fmin_common, fmin},

      {C::half_cos, fcos}, {C::half_divide, fdiv}, {C::half_exp, fexp}, {C::half_exp2, fexp2},
      {C::half_exp10, fexp10}, {C::half_log, flog}, {C::half_log2, flog2}, {C::half_log10, flog10},
      {C::half_recip, frcp}, {C::half_rsqrt, frsq}, {C::half_sin, fsin}, {C::half_sqrt, fsqrt},
      {C::half_tan, ftan},
      {C::native_cos, fcos}, {C::native_divide, fdiv}, {C::native_exp2, fexp2},
      {C::native_log2, flog2}, {C::native_recip, frcp}, {C::native_rsqrt, frsq},
      {C::native_sin, fsin}, {C::native_sqrt, fsqrt},

      {C::s_abs, iabs}, {C::s_abs_diff, uabs_isub}, {C::u_abs_diff, uabs_usub},
      {C::s_add_sat, iadd_sat}, {C::u_add_sat, uadd_sat}, {C::s_sub_sat, isub_sat},
      {C::u_sub_sat, usub_sat}, {C::s_hadd, ihadd}, {C::u_hadd, uhadd}, {C::s_rhadd, irhadd},
      {C::u_rhadd, urhadd}, {C::s_max, imax}, {C::u_max, umax}, {C::s_min, imin}, {C::u_min, umin},
      {C::s_mul_hi, imul_high}, {C::u_mul_hi, umul_high}, {C::s_mul24, imul24_relaxed},
      {C::u_mul24, umul24_relaxed}};
  // clang-format on
  const auto *row = std::ranges::find(kPlain, instruction, &std::pair<OpenCl, AluOp>::first);
  return row == std::end(kPlain) ? mov : row->second;
}

/// An argument of the result's type.
Term realAt(const Lane &lane, uint32_t index) {
  return {&lane.ctx.builder, lane.likeResult(kFirstArgument + index, Number::Float)};
}

/// It has the result's width, or is one for all components.
Term exponentAt(const Lane &lane, uint32_t index) {
  Context &ctx = lane.ctx;
  const uint32_t operand = kFirstArgument + index;
  const Shape each{Number::Integer, 32, lane.shape(Number::Float).components};
  const bool isOne = ctx.values.typeOf(lane.inst, operand).is(SpvType::Kind::Scalar);
  return {&ctx.builder, isOne ? ctx.values.shaped(lane.inst, operand, each.withComponents(1))
                              : lane.shaped(operand, each)};
}

// Unlike pow, it is a NaN wherever e^(y·ln x) is.
Term realPower(Term x, Term y) {
  const Term isUndefined = (x < 0) | isNan(x) | isNan(y) | (equal(x, 1) & isInfinite(y)) |
                           (equal(y, 0) & (equal(x, 0) | isInfinite(x)));
  return choose(isUndefined, kNotANumber, compute(AluOp::fpow, {magnitude(x), y}));
}

// Floats of one sign are in the order of their bits.
Term nextAfter(Term x, Term y) {
  const Term grows = (x < y) ^ (x < 0);
  const Term next = compute(AluOp::iadd, {x, choose(grows, x.integer(1), -1)});
  const Term moved = choose(equal(x, 0), withSignOf(x.integer(1), y), next);
  return choose(isNan(x) | isNan(y), kNotANumber, choose(equal(x, y), y, moved));
}

Term byMagnitude(AluOp tieBreak, Term x, Term y) {
  const Term a = magnitude(x), b = magnitude(y);
  const bool wantsLarger = tieBreak == AluOp::fmax;
  return choose(a > b, wantsLarger ? x : y,
                choose(b > a, wantsLarger ? y : x, compute(tieBreak, {x, y})));
}

Term clamped(Term x, formula::Source least, formula::Source most) {
  return compute(AluOp::fmin, {compute(AluOp::fmax, {x, least}), most});
}

/// Floats in and floats out. Null for any other instruction.
Instr *realLane(const Lane &lane, OpenCl instruction) {
  using enum AluOp;
  using std::numbers::pi;
  auto x = [&] { return realAt(lane, 0); };
  auto y = [&] { return realAt(lane, 1); };
  auto z = [&] { return realAt(lane, 2); };
  switch (instruction) {
  // A division gives the exact ½ and 1 that a product with 1/π would miss.
  case OpenCl::acospi: return (compute(facos, {x()}) / pi).value;
  case OpenCl::asinpi: return (compute(fasin, {x()}) / pi).value;
  case OpenCl::atanpi: return (compute(fatan, {x()}) / pi).value;
  case OpenCl::atan2pi: return (compute(fatan2, {x(), y()}) / pi).value;
  case OpenCl::tanpi: return (compute(fsinpi, {x()}) / compute(fcospi, {x()})).value;
  case OpenCl::cbrt: return compute(frootn, {x(), 3}).value;
  case OpenCl::ldexp: return scaled(x(), exponentAt(lane, 1)).value;
  case OpenCl::pown: return compute(fpown, {x(), exponentAt(lane, 1)}).value;
  case OpenCl::rootn: return compute(frootn, {x(), exponentAt(lane, 1)}).value;
  case OpenCl::powr:
  case OpenCl::half_powr: return realPower(x(), y()).value;
  case OpenCl::fdim: return choose(x() <= y(), 0.0, x() - y()).value;
  case OpenCl::fmod: return withSignOf(compute(frem, {x(), y()}), x()).value;
  case OpenCl::maxmag: return byMagnitude(fmax, x(), y()).value;
  case OpenCl::minmag: return byMagnitude(fmin, x(), y()).value;
  case OpenCl::nextafter: return nextAfter(x(), y()).value;
  case OpenCl::round: {
    const Term whole = wholePart(x());
    return choose(magnitude(x() - whole) >= 0.5, whole + withSignOf(1, x()), whole).value;
  }
  case OpenCl::logb: {
    const Term exponent = compute(frexp_exp, {x()}).toReal(x().bitSize()) - 1;
    return choose(equal(x(), 0), -kInfinity,
                  choose(magnitude(x()) < kInfinity, exponent, magnitude(x())))
        .value;
  }

  // These ask for speed, with no promise of precision.
  case OpenCl::native_exp: return compute(fexp2, {x() * std::numbers::log2e}).value;
  case OpenCl::native_exp10:
    return compute(fexp2, {x() * (std::numbers::ln10 / std::numbers::ln2)}).value;
  case OpenCl::native_log: return (compute(flog2, {x()}) * std::numbers::ln2).value;
  case OpenCl::native_log10:
    return (compute(flog2, {x()}) * (std::numbers::ln2 / std::numbers::ln10)).value;
  case OpenCl::native_powr: return compute(fexp2, {compute(flog2, {x()}) * y()}).value;
  case OpenCl::native_tan: return (compute(fsin, {x()}) / compute(fcos, {x()})).value;

  case OpenCl::fclamp: return clamped(x(), y(), z()).value;
  case OpenCl::degrees: return (x() * (180 / pi)).value;
  case OpenCl::radians: return (x() * (pi / 180)).value;
  case OpenCl::mix: return compute(ffma_weak, {y() - x(), z(), x()}).value;
  case OpenCl::step: return choose(y() < x(), x().real(0), 1.0).value;
  case OpenCl::smoothstep: {
    const Term t = compute(fsat, {(z() - x()) / (y() - x())});
    return (t * t * compute(ffma_weak, {t, -2, 3})).value;
  }
  case OpenCl::sign: return choose(isNan(x()), 0.0, compute(fsign, {x()})).value;
  default: return nullptr;
  }
}

/// The result, and what is stored through the last operand.
std::pair<Term, Term> bothResults(OpenCl instruction, Term x, Term y) {
  using enum AluOp;
  switch (instruction) {
  case OpenCl::fract: {
    const Term whole = floorOf(x), rest = x - whole;
    const Term belowOne = choose(rest >= 1, 1 - std::ldexp(1.0, -x.digits()), rest);
    return {choose(isInfinite(x) | equal(x, 0), withSignOf(0, x), belowOne), whole};
  }
  case OpenCl::modf:
    return {withSignOf(choose(isInfinite(x), 0.0, x - wholePart(x)), x), wholePart(x)};
  case OpenCl::frexp: return {compute(frexp_sig, {x}), compute(frexp_exp, {x})};
  case OpenCl::sincos: return {compute(fsin, {x}), compute(fcos, {x})};
  case OpenCl::remquo: return {compute(fremainder, {x, y}), compute(fremquo, {x, y})};
  default: {
    // Gamma has the sign of a zero there, and no sign at a negative integer.
    const Term own = compute(fcopysign, {x.real(1), x});
    const Term sign =
        choose((x < 0) & isOdd(floorOf(x)), x.real(-1), choose(x < 0, x.real(1), own));
    return {compute(flgamma, {x}), choose((x < 0) & isWhole(x), 0.0, sign).toInteger()};
  }
  }
}

void translateWithPointer(Context &ctx, Instruction inst, OpenCl instruction) {
  const SpvType &first = ctx.types.result(inst);
  const uint32_t last = kFirstArgument + (instruction == OpenCl::remquo ? 2 : 1);
  const SpvType &pointer = ctx.values.typeOf(inst, last);
  if (!pointer.is(SpvType::Kind::Pointer) || !pointer.element)
    fail(ctx.describe(inst[last]), " must be a typed pointer");
  const Pieces x = piecesOf(ctx, inst, kFirstArgument, first, Number::Float);
  const Pieces y = piecesOf(ctx, inst, last - 1, first, Number::Float);
  const std::span<Instr *> others = ctx.scratch.uninitialized<Instr *>(x.size());
  const Pieces results = makePieces(ctx, x.size(), [&](size_t i) {
    const auto [result, other] =
        bothResults(instruction, {&ctx.builder, x[i]}, {&ctx.builder, y[i]});
    others[i] = other.value;
    return result.value;
  });
  const SpvType &second = *pointer.element;
  const Part stored = joinPieces(ctx, second, others);
  store(ctx, pointerOperand(ctx, inst, last, second), stored, second);
  definePieces(ctx, inst, results);
}

} // namespace

void translateOpenClMath(Context &ctx, Instruction inst) {
  const auto instruction = inst.as<OpenCl>(3);
  switch (instruction) {
  case OpenCl::fract:
  case OpenCl::frexp:
  case OpenCl::lgamma_r:
  case OpenCl::modf:
  case OpenCl::remquo:
  case OpenCl::sincos:
    return checkBuilt(ctx, [&] { translateWithPointer(ctx, inst, instruction); });
  case OpenCl::cross:
  case OpenCl::distance:
  case OpenCl::length:
  case OpenCl::normalize:
  case OpenCl::fast_distance:
  case OpenCl::fast_length:
  case OpenCl::fast_normalize:
    return checkBuilt(ctx, [&] { translateOpenClGeometry(ctx, inst, instruction); });
  default: break;
  }
  const AluOp op = plainOpOf(instruction);
  checkBuilt(ctx, [&] {
    defineByLane(ctx, inst, [&](const Lane &lane) {
      Instr *value =
          op != AluOp::mov ? aluLane(lane, op, kFirstArgument) : realLane(lane, instruction);
      value = value ? value : openClIntegerLane(lane, instruction);
      if (!value)
        failUnsupported("the OpenCL.std instruction ", instruction);
      return value;
    });
  });
}

} // namespace spirnir::translator
