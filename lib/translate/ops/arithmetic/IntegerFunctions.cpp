#include "translate/ops/arithmetic/IntegerFunctions.h"

namespace spirnir::translator {

// For zero the searches give −1, from which both counts come to the bit size.
Instr *countZeros(const Lane &lane, uint32_t first, bool leading) {
  Builder &b = lane.ctx.builder;
  Instr *x = lane.likeResult(first, Number::Integer);
  Instr *bound = lane.ctx.prologue.imm(x->bitSize() - leading);
  return lane.resized(leading ? b.isub(bound, b.ufind_msb(x)) : b.umin(b.find_lsb(x), bound));
}

Instr *integerDistance(const Lane &lane, uint32_t first, AluOp max, AluOp min) {
  Builder &b = lane.ctx.builder;
  Instr *x = lane.likeResult(first, Number::Integer),
        *y = lane.likeResult(first + 1, Number::Integer);
  Instr *larger = b.alu(max, {x, y});
  return b.isub(larger, b.alu(min, {x, y}));
}

// x + y = 2(x & y) + (x ^ y) = 2(x | y) − (x ^ y), and halving these cannot overflow.
Instr *average(const Lane &lane, uint32_t first, AluOp shift, bool roundsUp) {
  Builder &b = lane.ctx.builder;
  Instr *x = lane.likeResult(first, Number::Integer),
        *y = lane.likeResult(first + 1, Number::Integer);
  Instr *half = b.alu(shift, {b.ixor(x, y), lane.ctx.prologue.imm(1)});
  return roundsUp ? b.isub(b.ior(x, y), half) : b.iadd(b.iand(x, y), half);
}

Instr *multiplyByLowHalf(const Lane &lane, uint32_t first, AluOp extract) {
  Context &ctx = lane.ctx;
  Instr *x = lane.likeResult(first, Number::Integer),
        *y = lane.likeResult(first + 1, Number::Integer);
  return ctx.builder.imul(x,
                          ctx.builder.alu(extract, {y, ctx.prologue.imm(0), ctx.prologue.imm(16)}));
}

} // namespace spirnir::translator
