// LLVM leaves integers of any width, such as 33 bits for a sum that must not overflow. One is held
// zero-extended to the next size that the IR has. An instruction extends the sign of what it reads
// as signed, and clears the bits of its result above the width.
#pragma once

#include "translate/values/WideVectors.h"

namespace spirnir::translator {

inline bool isInteger(Shape shape) {
  return shape.number == Number::Integer || shape.number == Number::OddInteger;
}

/// As it is held. With 0 components, of any number of them.
inline Instr *integerOfAnyWidth(const Lane &lane, uint32_t operand, unsigned components = 0) {
  bool isOdd = lane.typeOf(operand).shape.number == Number::OddInteger;
  return lane.number(operand, isOdd ? Number::OddInteger : Number::Integer, components);
}

/// A value of this shape, as an op that reads it as the given kind needs it.
inline Instr *extendOdd(Context &ctx, Instr *value, Shape shape, bool isSigned) {
  if (!shape.oddWidth || !isSigned)
    return value;
  Instr *spare = ctx.prologue.imm(shape.bitSize - shape.oddWidth);
  return ctx.builder.ishr(ctx.builder.ishl(value, spare), spare);
}

inline Instr *wrapOdd(Context &ctx, Instr *value, Shape shape) {
  if (!shape.oddWidth)
    return value;
  return ctx.builder.iand(value,
                          ctx.prologue.imm((uint64_t{1} << shape.oddWidth) - 1, shape.bitSize));
}

} // namespace spirnir::translator
