#include "translate/ops/arithmetic/DotProducts.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {
namespace {

/// Of four bytes in each of two words, which 32 bits hold exactly.
Instr *packedDot(Context &ctx, Instruction inst, ScalarKind first, ScalarKind second) {
  constexpr Shape kWord{Number::Integer, 32, 1};
  AluOp op = first == ScalarKind::Uint    ? AluOp::udot_4x8_uadd
             : second == ScalarKind::Uint ? AluOp::sudot_4x8_iadd
                                          : AluOp::sdot_4x8_iadd;
  return ctx.builder.alu(op, {ctx.values.shaped(inst, 2, kWord), ctx.values.shaped(inst, 3, kWord),
                              ctx.prologue.imm(0)});
}

Instr *vectorDot(Context &ctx, Instruction inst, ScalarKind first, ScalarKind second,
                 unsigned bitSize) {
  Builder &b = ctx.builder;
  Pieces u = piecesOf(ctx, inst, 2, ctx.values.typeOf(inst, 2), Number::Integer);
  Pieces v = piecesOf(ctx, inst, 3, ctx.values.typeOf(inst, 3), Number::Integer);
  if (u.size() != v.size() || u[0]->numComponents() != v[0]->numComponents())
    fail("the vectors of a dot product must be of one length");
  AluSrc sum;
  for (size_t i = 0; i < u.size(); ++i) {
    Instr *widened = b.convert(u[i], first, first, bitSize);
    AluSrc products = b.imul(widened, b.convert(v[i], second, second, bitSize));
    for (unsigned k = 0; k < products.numComponents; ++k)
      sum = sum.value ? b.iadd(sum, products[k]) : products[k];
  }
  return b.materialize(sum);
}

/// A float of any encoding as 32 bits, which hold it exactly.
Instr *widenOperand(Context &ctx, Instruction inst, uint32_t operand, unsigned components) {
  const SpvType &type = ctx.values.typeOf(inst, operand);
  Instr *value = ctx.values.number(
      inst, operand, type.shape.number == Number::SmallFloat ? Number::SmallFloat : Number::Float,
      components);
  switch (type.simple()->scalarKind()) {
  case ScalarKind::BFloat: return ctx.builder.bf2f(value);
  case ScalarKind::FloatE4M3: return ctx.builder.e4m3fn2f(value);
  case ScalarKind::FloatE5M2: return ctx.builder.e5m22f(value);
  default: return ctx.builder.convert(value, ScalarKind::Float, ScalarKind::Float, 32);
  }
}

} // namespace

// Only the final addition saturates: any other overflow is undefined with an accumulator, and
// wraps without one.
void translateIntegerDot(Context &ctx, Instruction inst, ScalarKind first, ScalarKind second,
                         bool accumulates) {
  Builder &b = ctx.builder;
  Shape shape = resultShape(ctx, inst, Number::Integer).withComponents(1);
  bool packed = ctx.values.typeOf(inst, 2).is(SpvType::Kind::Scalar);
  if (packed)
    if (auto format = inst.as<spv::PackedVectorFormat>(accumulates ? 5 : 4);
        format != spv::PackedVectorFormat::PackedVectorFormat4x8Bit)
      failUnsupported("the packed vector format ", format);
  Instr *dot = packed ? b.convert(packedDot(ctx, inst, first, second), first, first, shape.bitSize)
                      : vectorDot(ctx, inst, first, second, shape.bitSize);
  if (accumulates)
    dot = b.alu(first == ScalarKind::Int ? AluOp::iadd_sat : AluOp::uadd_sat,
                {dot, ctx.values.shaped(inst, 4, shape)});
  ctx.values.define(inst, dot);
}

void translateMixedDot(Context &ctx, Instruction inst, unsigned components) {
  Builder &b = ctx.builder;
  const SpvType &result = ctx.types.result(inst);
  ctx.values.shaped(inst, 4, result.shape);
  Instr *u = widenOperand(ctx, inst, 2, components), *v = widenOperand(ctx, inst, 3, components);
  Instr *accumulator = widenOperand(ctx, inst, 4, 1);
  Instr *sum = b.fadd(b.fdot(u, v), accumulator);
  if (result.simple()->scalarKind() == ScalarKind::BFloat)
    return ctx.values.define(inst, b.f2bf(sum));
  unsigned bitSize = resultShape(ctx, inst, Number::Float).bitSize;
  ctx.values.define(inst, b.convert(sum, ScalarKind::Float, ScalarKind::Float, bitSize));
}

} // namespace spirnir::translator
