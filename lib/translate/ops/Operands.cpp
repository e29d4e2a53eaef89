// Ways of reading operands and defining results that several topics share.
#include "translate/ops/Features.h"

namespace spirnir::translator {

void defineInteger(Context &ctx, Instruction inst, Instr *value, ScalarKind kind) {
  unsigned bitSize = resultShape(ctx, inst, Number::Integer).bitSize;
  ctx.values.define(inst, ctx.builder.convert(value, kind, kind, bitSize));
}

Instr *anyNumber(Context &ctx, Instruction inst, uint32_t operand) {
  if (ctx.values.typeOf(inst, operand).shape.number == Number::None)
    fail(ctx.describe(inst[operand]), " must be a scalar or a vector");
  return ctx.values.leaf(inst, operand);
}

uint32_t constantOperand(Context &ctx, Instruction inst, uint32_t operand) {
  uint64_t value = ctx.values.constant(inst[operand]);
  if (value > UINT32_MAX)
    fail("the constant ", ctx.describe(inst[operand]), " is too large for this operand");
  return static_cast<uint32_t>(value);
}

DerefInstr *derefOperand(Context &ctx, Instruction inst, uint32_t operand) {
  const SpvType &type = ctx.values.typeOf(inst, operand);
  if (type.is(SpvType::Kind::Pointer))
    return toDeref(ctx, pointerOperand(ctx, inst, operand));
  if (type.is(SpvType::Kind::Handle) || type.is(SpvType::Kind::Stored))
    if (auto *deref = dyn_cast<DerefInstr>(ctx.values.leaf(inst, operand)))
      return deref;
  fail(ctx.describe(inst[operand]), " must be a pointer or an opaque object");
}

std::pair<const SpvType &, const SpvType &> resultPair(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.is(SpvType::Kind::Struct) || type.length != 2)
    fail("the result type ", ctx.describe(inst[0]), " must be a struct of two members");
  return {type.child(0), type.child(1)};
}

void definePair(Context &ctx, Instruction inst, Part first, Part second) {
  const Part members[] = {first, second};
  ctx.values.define(inst, Part::tree(ctx.scratch, members));
}

} // namespace spirnir::translator
