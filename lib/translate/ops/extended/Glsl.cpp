// GLSL.std.450, but for what treats a vector or a matrix as a whole.
#include "ir/Evaluate.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/Intrinsics.h"
#include "translate/ops/arithmetic/Arithmetic.h"
#include "translate/ops/arithmetic/Matrices.h"
#include "translate/ops/extended/ExtendedInstructions.h"

#include <algorithm>
#include <numbers>

namespace spirnir::translator {
namespace {

using spv::Glsl;

/// An argument of the result's type.
Instr *argument(const Lane &lane, uint32_t index, Number kind = Number::Float) {
  return lane.likeResult(kFirstArgument + index, kind);
}

/// Whether an argument is a constant with this value in every component. Nothing is built for it.
bool argumentIs(const Lane &lane, uint32_t index, double number) {
  Value value = lane[kFirstArgument + index];
  auto *constant = value.part.as<ConstantNode>();
  if (!constant || value.type->shape != lane.type().shape)
    return false;
  uint64_t wanted = encodeFloat(number, constant->bitSize);
  return std::ranges::all_of(constant->components(), [&](uint64_t bits) { return bits == wanted; });
}

Instr *scale(const Lane &lane, double factor) {
  Context &ctx = lane.ctx;
  Instr *x = argument(lane, 0);
  return ctx.builder.fmul(x, ctx.prologue.immFloat(factor, x->bitSize()));
}

Instr *clamp(const Lane &lane, AluOp max, AluOp min) {
  Context &ctx = lane.ctx;
  Number kind = numberOf(info(max).result);
  Instr *x = argument(lane, 0, kind);
  if (kind == Number::Float && argumentIs(lane, 1, 0) && argumentIs(lane, 2, 1))
    return ctx.builder.fsat(x);
  Instr *raised = ctx.builder.alu(max, {x, argument(lane, 1, kind)});
  return ctx.builder.alu(min, {raised, argument(lane, 2, kind)});
}

// x < edge ? 0 : 1.
Instr *stepAtEdge(const Lane &lane) {
  Context &ctx = lane.ctx;
  Instr *edge = argument(lane, 0), *x = argument(lane, 1);
  Instr *zero = ctx.prologue.zero(x->bitSize(), 1), *one = ctx.prologue.immFloat(1, x->bitSize());
  return ctx.builder.bcsel(ctx.builder.flt(x, edge), zero, one);
}

// t²(3 − 2t), where t is how far x lies from one edge to the other.
Instr *smoothStep(const Lane &lane) {
  Context &ctx = lane.ctx;
  Builder &b = ctx.builder;
  Instr *from = argument(lane, 0), *to = argument(lane, 1), *x = argument(lane, 2);
  Instr *travelled = b.fsub(x, from);
  Instr *t = b.fsat(b.fdiv(travelled, b.fsub(to, from)));
  Instr *slope = ctx.prologue.immFloat(-2, x->bitSize());
  Instr *factor = multiplyAdd(ctx, t, slope, ctx.prologue.immFloat(3, x->bitSize()));
  return b.fmul(b.fmul(t, t), factor);
}

Instr *ldexp(const Lane &lane) {
  Context &ctx = lane.ctx;
  Builder &b = ctx.builder;
  Instr *x = argument(lane, 0);
  Instr *exponent = lane.number(kFirstArgument + 1, Number::Integer, x->numComponents());
  if (exponent->bitSize() > 32) {
    // Truncating could bring an exponent that is out of range back into it.
    exponent = b.imax(exponent, ctx.prologue.imm(static_cast<uint64_t>(INT16_MIN), 64));
    exponent = b.imin(exponent, ctx.prologue.imm(INT16_MAX, 64));
  }
  return b.ldexp(x, b.convert(exponent, ScalarKind::Int, ScalarKind::Int, 32));
}

/// It has the sign of x even when it is zero, as it is for an infinity.
Instr *fractionalPart(Context &ctx, Instr *x) {
  Builder &b = ctx.builder;
  Instr *finite = b.ffract(b.fabs(x));
  Instr *infinite = b.fisinf(x);
  Instr *magnitude = b.bcsel(infinite, ctx.prologue.zero(x->bitSize(), 1), finite);
  return b.fmul(magnitude, b.fsign(x));
}

/// Modf and Frexp, whose second result is of the given type.
std::pair<Pieces, Part> split(Context &ctx, Instruction inst, bool isFrexp, const SpvType &first,
                              const SpvType &second) {
  Builder &b = ctx.builder;
  Pieces x = piecesOf(ctx, inst, kFirstArgument, first, Number::Float);
  Shape shape = pieceType(second).shape;
  if (shape.number != (isFrexp ? Number::Integer : Number::Float))
    fail("the second result must be made of ", isFrexp ? "integers" : "floats");
  Pieces fractions = makePieces(ctx, x.size(), [&](size_t i) {
    return isFrexp ? b.frexp_sig(x[i]) : fractionalPart(ctx, x[i]);
  });
  Pieces rests = makePieces(ctx, x.size(), [&](size_t i) {
    return isFrexp ? b.convert(b.frexp_exp(x[i]), ScalarKind::Int, ScalarKind::Int, shape.bitSize)
                   : b.ftrunc(x[i]);
  });
  return {fractions, joinPieces(ctx, second, rests)};
}

void splitIntoStruct(Context &ctx, Instruction inst, bool isFrexp) {
  auto [first, second] = resultPair(ctx, inst);
  auto [fractions, rest] = split(ctx, inst, isFrexp, first, second);
  definePair(ctx, inst, joinPieces(ctx, first, fractions), rest);
}

void splitThroughPointer(Context &ctx, Instruction inst, bool isFrexp) {
  const SpvType &pointer = ctx.values.typeOf(inst, kFirstArgument + 1);
  if (!pointer.is(SpvType::Kind::Pointer) || !pointer.element)
    fail(ctx.describe(inst[kFirstArgument + 1]), " must be a typed pointer");
  const SpvType &second = *pointer.element;
  auto [fractions, rest] = split(ctx, inst, isFrexp, ctx.types.result(inst), second);
  store(ctx, pointerOperand(ctx, inst, kFirstArgument + 1, second), rest, second);
  definePieces(ctx, inst, fractions);
}

Instr *findBit(const Lane &lane, AluOp op) {
  Instr *x = lane.number(kFirstArgument, Number::Integer);
  return lane.resized(lane.ctx.builder.alu(op, {x}), ScalarKind::Int);
}

void repack(Context &ctx, Instruction inst, Shape from, Number to, AluOp op) {
  resultShape(ctx, inst, to);
  ctx.values.define(inst, ctx.builder.alu(op, {ctx.values.shaped(inst, kFirstArgument, from)}));
}

void translateExpansion(Context &ctx, Instruction inst) {
  auto op = inst.as<Glsl>(3);
  auto byLane = [&](auto compute, auto... more) {
    defineByLane(ctx, inst, [&](const Lane &lane) { return compute(lane, more...); });
  };
  switch (op) {
  case Glsl::Radians: return byLane(scale, std::numbers::pi / 180);
  case Glsl::Degrees: return byLane(scale, 180 / std::numbers::pi);
  case Glsl::FClamp:
  case Glsl::NClamp: return byLane(clamp, AluOp::fmax, AluOp::fmin);
  case Glsl::UClamp: return byLane(clamp, AluOp::umax, AluOp::umin);
  case Glsl::SClamp: return byLane(clamp, AluOp::imax, AluOp::imin);
  case Glsl::Step: return byLane(stepAtEdge);
  case Glsl::SmoothStep: return byLane(smoothStep);
  case Glsl::Ldexp: return checked<componentwise<ldexp>>(ctx, inst);
  case Glsl::Modf: return checked<splitThroughPointer, false>(ctx, inst);
  case Glsl::Frexp: return checked<splitThroughPointer, true>(ctx, inst);
  case Glsl::ModfStruct: return checked<splitIntoStruct, false>(ctx, inst);
  case Glsl::FrexpStruct: return checked<splitIntoStruct, true>(ctx, inst);
  case Glsl::FindILsb: return checked<componentwise<findBit, AluOp::find_lsb>>(ctx, inst);
  case Glsl::FindSMsb: return checked<componentwise<findBit, AluOp::ifind_msb>>(ctx, inst);
  case Glsl::FindUMsb: return checked<componentwise<findBit, AluOp::ufind_msb>>(ctx, inst);
  case Glsl::PackDouble2x32:
    return repack(ctx, inst, {Number::Integer, 32, 2}, Number::Float, AluOp::pack_64_2x32);
  case Glsl::UnpackDouble2x32:
    return repack(ctx, inst, {Number::Float, 64, 1}, Number::Integer, AluOp::unpack_64_2x32);
  case Glsl::InterpolateAtCentroid:
    return checked<translateInterpolation, Intrinsic::interp_deref_at_centroid>(ctx, inst);
  case Glsl::InterpolateAtSample:
    return checked<translateInterpolation, Intrinsic::interp_deref_at_sample>(ctx, inst);
  case Glsl::InterpolateAtOffset:
    return checked<translateInterpolation, Intrinsic::interp_deref_at_offset>(ctx, inst);
  default: return translateGlslGeometry(ctx, inst, op);
  }
}

} // namespace

// A chain that ends in a component is cut at the vector, which is interpolated as a whole.
void translateInterpolation(Context &ctx, Instruction inst, Intrinsic op) {
  requireStage(ctx, op);
  ctx.values.result.keepOperandsPrecise();
  Pointer interpolant = pointerOperand(ctx, inst, kFirstArgument, ctx.types.result(inst));
  if (!interpolant.deref || !interpolant.deref->type()->isValue() ||
      (op != Intrinsic::interp_deref_at_vertex &&
       interpolant.deref->type()->scalarKind() != ScalarKind::Float))
    fail(ctx.describe(inst[kFirstArgument]), " must point to a scalar or vector of floats");

  Instr *srcs[2] = {interpolant.deref};
  if (op == Intrinsic::interp_deref_at_offset)
    srcs[1] = ctx.builder.convert(ctx.values.number(inst, kFirstArgument + 1, Number::Float, 2),
                                  ScalarKind::Float, ScalarKind::Float, 32);
  else if (op != Intrinsic::interp_deref_at_centroid)
    srcs[1] = ctx.values.uint32(inst, kFirstArgument + 1);
  const Type *type = interpolant.deref->type();
  Instr *value = ctx.builder.intrinsic(op, std::span(srcs, info(op).numSrcs), {}, type->bitSize(),
                                       type->numComponents());
  ctx.values.define(inst, interpolant.index ? ctx.builder.extractComponent(value, interpolant.index)
                                            : value);
}

void translateGlsl(Context &ctx, Instruction inst) {
  AluOp op = aluOpOf(inst.as<Glsl>(3));
  if (op == AluOp::mov)
    return translateExpansion(ctx, inst);
  defineByLane(ctx, inst, [op](const Lane &lane) { return aluLane(lane, op, kFirstArgument); });
}

} // namespace spirnir::translator
