#include "translate/values/Operands.h"

namespace spirnir::translator {

void defineInteger(Context &ctx, Instruction inst, Instr *value, ScalarKind kind) {
  unsigned bitSize = resultShape(ctx, inst, Number::Integer).bitSize;
  ctx.values.define(inst, ctx.builder.convert(value, kind, kind, bitSize));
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
