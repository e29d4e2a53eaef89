#include "translate/ops/kernel/KernelInstructions.h"

#include <cmath>

namespace spirnir::translator {

Instr *classifiedLane(const Lane &lane) {
  Builder &b = lane.ctx.builder;
  Prologue &constants = lane.ctx.prologue;
  Instr *x = lane.number(2, Number::Float, lane.shape(Number::Bool).components);
  unsigned size = x->bitSize();
  Op op = lane.inst.op();
  if (op == Op::SignBitSet)
    return b.ilt(x, constants.zero(size, 1));
  if (op == Op::IsFinite || op == Op::IsNormal) {
    Instr *magnitude = b.fabs(x);
    Instr *isFinite = b.flt(magnitude, constants.immFloat(HUGE_VAL, size));
    double smallest = size == 64 ? 0x1p-1022 : size == 32 ? 0x1p-126 : 0x1p-14;
    return op == Op::IsFinite
               ? isFinite
               : b.iand(isFinite, b.fge(magnitude, constants.immFloat(smallest, size)));
  }
  Instr *y = lane.shaped(3, lane.typeOf(2).shape);
  if (op == Op::LessOrGreater)
    return b.fneo(x, y);
  Instr *firstIsNan = b.fisnan(x);
  Instr *isUnordered = b.ior(firstIsNan, b.fisnan(y));
  return op == Op::Unordered ? isUnordered : b.inot(isUnordered);
}

} // namespace spirnir::translator
