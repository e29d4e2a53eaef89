// Hardware seldom has more than one mode for a conversion, so the others are made from that one.
// They lean on the order of a float's bits: adding 1 to them gives the next larger magnitude.
#include "translate/ops/kernel/Rounding.h"
#include "ir/Evaluate.h"

#include <cmath>
#include <llvm/Support/MathExtras.h>

namespace spirnir::translator {

namespace {

using Rounding = spv::FPRoundingMode;

uint64_t largestOf(ScalarKind kind, unsigned width) {
  return kind == ScalarKind::Int ? static_cast<uint64_t>(llvm::maxIntN(width))
                                 : llvm::maxUIntN(width);
}

Instr *isBelowZero(Context &ctx, Instr *bits) {
  return ctx.builder.ilt(bits, ctx.prologue.zero(bits->bitSize(), 1));
}

Instr *stepIf(Context &ctx, Instr *condition, Instr *bits, int step) {
  Builder &b = ctx.builder;
  return b.bcsel(condition,
                 b.iadd(bits, ctx.prologue.imm(static_cast<uint64_t>(step), bits->bitSize())),
                 bits);
}

Instr *saturateInteger(Context &ctx, Instr *value, ScalarKind from, ScalarKind to, unsigned width) {
  Builder &b = ctx.builder;
  unsigned size = value->bitSize();
  if (from == ScalarKind::Int && (to == ScalarKind::Uint || width < size))
    value =
        b.imax(value, ctx.prologue.imm(to == ScalarKind::Int ? ~largestOf(to, width) : 0, size));
  if (largestOf(to, width) >= largestOf(from, size))
    return value;
  return b.alu(from == ScalarKind::Int ? AluOp::imin : AluOp::umin,
               {value, ctx.prologue.imm(largestOf(to, width), size)});
}

Instr *floatToInteger(Context &ctx, Instr *value, ScalarKind to, unsigned bitSize, unsigned width,
                      Rounding mode, bool saturates) {
  Builder &b = ctx.builder;
  if (mode != Rounding::RTZ)
    value = b.alu(mode == Rounding::RTE   ? AluOp::fround_even
                  : mode == Rounding::RTP ? AluOp::fceil
                                          : AluOp::ffloor,
                  {value});
  if (!saturates)
    return b.convert(value, ScalarKind::Float, to, bitSize);
  // Both bounds are powers of two, which a half float is too small for.
  unsigned size = std::max(value->bitSize(), 32U);
  value = b.convert(value, ScalarKind::Float, ScalarKind::Float, size);
  double end = std::ldexp(1.0, static_cast<int>(width) - (to == ScalarKind::Int));
  Instr *raised = b.fmax(value, ctx.prologue.immFloat(to == ScalarKind::Int ? -end : 0, size));
  Instr *result = b.convert(raised, ScalarKind::Float, to, bitSize);
  Instr *isTooLarge = b.fge(value, ctx.prologue.immFloat(end, size));
  result = b.bcsel(isTooLarge, ctx.prologue.imm(largestOf(to, width), bitSize), result);
  Instr *isNumber = b.feq(value, value);
  return b.bcsel(isNumber, result, ctx.prologue.zero(bitSize, 1));
}

/// The magnitude is cut to the bits that the float holds, which then converts exactly.
Instr *integerToFloat(Context &ctx, Instr *value, ScalarKind from, unsigned bitSize,
                      Rounding mode) {
  Builder &b = ctx.builder;
  unsigned size = value->bitSize(), fractionBits = bitSize == 64 ? 52 : bitSize == 32 ? 23 : 10;
  if (mode == Rounding::RTE || size <= fractionBits)
    return b.convert(value, from, ScalarKind::Float, bitSize);
  Instr *isNegative = from == ScalarKind::Int ? isBelowZero(ctx, value) : ctx.prologue.zero(1, 1);
  Instr *magnitude = from == ScalarKind::Int ? b.iabs(value) : value;
  Instr *excess = b.isub(b.ufind_msb(magnitude), ctx.prologue.imm(fractionBits));
  Instr *dropped = b.imax(excess, ctx.prologue.imm(0));
  Instr *kept = b.ishl(b.ushr(magnitude, dropped), dropped);
  if (constexpr uint64_t kLargestHalf = 65504; bitSize == 16)
    kept = b.umin(kept, ctx.prologue.imm(kLargestHalf, size));
  Instr *result = b.convert(kept, ScalarKind::Uint, ScalarKind::Float, bitSize);
  if (mode != Rounding::RTZ) {
    Instr *goesAway = mode == Rounding::RTN ? isNegative : b.inot(isNegative);
    result = stepIf(ctx, b.iand(b.ine(kept, magnitude), goesAway), result, 1);
  }
  return from == ScalarKind::Int ? b.bcsel(isNegative, b.fneg(result), result) : result;
}

} // namespace

Instr *roundFloat(Context &ctx, Instr *value, unsigned bitSize, Rounding mode) {
  Builder &b = ctx.builder;
  if (mode > Rounding::RTN)
    failUnsupported("the rounding mode ", mode);
  auto resize = [&](Instr *number, unsigned size) {
    return b.convert(number, ScalarKind::Float, ScalarKind::Float, size);
  };
  if (bitSize >= value->bitSize())
    return resize(value, bitSize);
  if (bitSize == 16 && mode == Rounding::RTZ)
    return b.f2f16_rtz(value);
  Instr *nearest = bitSize == 16 ? b.f2f16_rtne(value) : resize(value, bitSize);
  if (mode == Rounding::RTE)
    return nearest;
  Instr *back = resize(nearest, value->bitSize());
  if (mode == Rounding::RTZ) {
    Instr *exact = b.fabs(value);
    return stepIf(ctx, b.flt(exact, b.fabs(back)), nearest, -1);
  }
  bool goesUp = mode == Rounding::RTP;
  Instr *isPast = goesUp ? b.flt(back, value) : b.flt(value, back);
  Instr *ofNegative = stepIf(ctx, isPast, nearest, goesUp ? -1 : 1);
  Instr *ofPositive = stepIf(ctx, isPast, nearest, goesUp ? 1 : -1);
  return b.bcsel(isBelowZero(ctx, nearest), ofNegative, ofPositive);
}

Instr *convertInKernel(const Lane &lane, Instr *value, ScalarKind from, ScalarKind to) {
  Context &ctx = lane.ctx;
  Shape shape = lane.type().shape;
  const Decoration *given =
      ctx.module.findDecoration(lane.inst[1], spv::Decoration::FPRoundingMode);
  Rounding mode = given                     ? static_cast<Rounding>(given->operand())
                  : to == ScalarKind::Float ? Rounding::RTE
                                            : Rounding::RTZ;
  if (mode > Rounding::RTN)
    failUnsupported("the rounding mode ", mode);
  if (to == ScalarKind::Float)
    return from == ScalarKind::Float ? roundFloat(ctx, value, shape.bitSize, mode)
                                     : integerToFloat(ctx, value, from, shape.bitSize, mode);
  bool saturates = ctx.module.findDecoration(lane.inst[1], spv::Decoration::SaturatedConversion);
  unsigned width = shape.oddWidth ? shape.oddWidth : shape.bitSize;
  if (from == ScalarKind::Float)
    return floatToInteger(ctx, value, to, shape.bitSize, width, mode, saturates);
  // Only OpSatConvertSToU and OpSatConvertUToS change the signedness.
  if (saturates || from != to)
    value = saturateInteger(ctx, value, from, to, width);
  return ctx.builder.convert(value, from, from, shape.bitSize);
}

} // namespace spirnir::translator
