// Ways of reading operands and defining results that several topics share.
#pragma once

#include "translate/declare/ConstantOperands.h"

namespace spirnir::translator {

/// What an op's table row asks for, where that is no boolean.
inline Number numberOf(Operand operand) {
  return operand.kind == Operand::Kind::Float ? Number::Float : Number::Integer;
}
/// Whether a conversion may read or give the type as this kind.
inline bool isReadAs(const SpvType &type, ScalarKind kind) {
  Number number = type.shape.number;
  return kind == ScalarKind::Float ? number >= Number::Float : number == Number::Integer;
}

/// Fails unless the type is a scalar or vector of this kind.
inline Shape resultShape(Context &ctx, const SpvType &type, Number number) {
  if (type.shape.number != number)
    fail("this instruction cannot give a result of type ", ctx.describe(type.id));
  return type.shape;
}
inline Shape resultShape(Context &ctx, Instruction inst, Number number) {
  return resultShape(ctx, ctx.types.result(inst), number);
}
/// Extends or truncates an integer, read as the given kind, to the result's size.
void defineInteger(Context &ctx, Instruction inst, Instr *value,
                   ScalarKind kind = ScalarKind::Uint);
/// The members of the result, which must be a struct of two.
std::pair<const SpvType &, const SpvType &> resultPair(Context &ctx, Instruction inst);
void definePair(Context &ctx, Instruction inst, Part first, Part second);

} // namespace spirnir::translator
