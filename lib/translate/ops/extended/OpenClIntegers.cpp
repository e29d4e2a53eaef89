// The instructions of OpenCL.std that read or give integers, and are more than one op.
#include "edit/Formula.h"
#include "translate/ops/arithmetic/Arithmetic.h"
#include "translate/ops/extended/OpenClMath.h"

#include <llvm/Support/MathExtras.h>

namespace spirnir::translator {
namespace {

using formula::compute, formula::kInfinity, formula::kNotANumber, formula::Term, spv::OpenCl;

// The sum has twice the bits, and fits if its upper half only repeats the sign of the lower.
Term saturatedMultiplyAdd(Term a, Term b, Term c, bool isSigned) {
  using enum AluOp;
  const Term product = compute(imul, {a, b});
  if (!isSigned)
    return choose(compute(ine, {compute(umul_high, {a, b}), 0}), -1,
                  compute(uadd_sat, {product, c}));
  auto signOf = [&](Term value) {
    return compute(ishr, {value, static_cast<int>(a.bitSize()) - 1});
  };
  const Term low = compute(iadd, {product, c});
  const Term high = compute(iadd, {compute(iadd, {compute(imul_high, {a, b}), signOf(c)}),
                                   compute(uadd_carry, {product, c})});
  return choose(compute(ieq, {high, signOf(low)}), low,
                signOf(high) ^ a.integer(llvm::maxIntN(a.bitSize())));
}

} // namespace

Instr *openClIntegerLane(const Lane &lane, OpenCl instruction) {
  using enum AluOp;
  Builder &builder = lane.ctx.builder;
  auto at = [&](uint32_t index) {
    return Term{&builder, lane.likeResult(kFirstArgument + index, Number::Integer)};
  };
  auto withResultWidth = [&](uint32_t index, Number kind, unsigned bitSize) {
    const Shape shape{kind, static_cast<uint8_t>(bitSize), lane.type().shape.components};
    return Term{&builder, lane.shaped(kFirstArgument + index, shape)};
  };
  auto productPlus = [&](AluOp op) { return compute(iadd, {compute(op, {at(0), at(1)}), at(2)}); };
  const Shape result = lane.type().shape;
  switch (instruction) {
  case OpenCl::u_abs: return at(0).value;
  case OpenCl::s_clamp: return compute(imin, {compute(imax, {at(0), at(1)}), at(2)}).value;
  case OpenCl::u_clamp: return compute(umin, {compute(umax, {at(0), at(1)}), at(2)}).value;
  case OpenCl::clz: return lane.resized(compute(uclz, {at(0)}).value);
  case OpenCl::ctz:
    return lane.resized(compute(umin, {compute(find_lsb, {at(0)}), result.bitSize}).value);
  case OpenCl::popcount: return lane.resized(compute(bit_count, {at(0)}).value);
  case OpenCl::rotate:
    return compute(urol, {at(0), at(1).converted(ScalarKind::Uint, ScalarKind::Uint, 32)}).value;
  case OpenCl::s_mad_hi: return productPlus(imul_high).value;
  case OpenCl::u_mad_hi: return productPlus(umul_high).value;
  case OpenCl::s_mad24:
  case OpenCl::u_mad24:
    withResultWidth(0, Number::Integer, 32);
    return productPlus(instruction == OpenCl::s_mad24 ? imul24_relaxed : umul24_relaxed).value;
  case OpenCl::s_mad_sat:
  case OpenCl::u_mad_sat:
    return saturatedMultiplyAdd(at(0), at(1), at(2), instruction == OpenCl::s_mad_sat).value;
  case OpenCl::s_upsample:
  case OpenCl::u_upsample: {
    const int half = lane.shape(Number::Integer).bitSize / 2;
    auto widened = [&](uint32_t index) {
      return Term{&builder, lane.resized(withResultWidth(index, Number::Integer, half).value)};
    };
    return (compute(ishl, {widened(0), half}) | widened(1)).value;
  }

  // The limits stand for FP_ILOGB0 and FP_ILOGBNAN, as in clang's headers.
  case OpenCl::ilogb: {
    lane.shape(Number::Integer);
    const Term x{&builder, lane.number(kFirstArgument, Number::Float, result.components)};
    const Term exponent = compute(isub, {compute(frexp_exp, {x}), 1});
    return choose(equal(x, 0), INT32_MIN, choose(magnitude(x) < kInfinity, exponent, INT32_MAX))
        .value;
  }
  case OpenCl::nan: {
    const Term code = withResultWidth(0, Number::Integer, lane.shape(Number::Float).bitSize);
    return (code | code.real(kNotANumber)).value;
  }
  case OpenCl::bitselect: {
    auto bits = [&](uint32_t index) {
      return withResultWidth(index, result.number, result.bitSize);
    };
    return (bits(0) ^ ((bits(0) ^ bits(1)) & bits(2))).value;
  }
  // A scalar chooses when it is not zero, and a component when its highest bit is set.
  case OpenCl::select: {
    const Term chooser = withResultWidth(2, Number::Integer, result.bitSize);
    const bool isScalar = lane.isWhole() && result.components == 1;
    return choose(isScalar ? compute(ine, {chooser, 0}) : hasSignBit(chooser),
                  withResultWidth(1, result.number, result.bitSize),
                  withResultWidth(0, result.number, result.bitSize))
        .value;
  }
  default: return nullptr;
  }
}

} // namespace spirnir::translator
