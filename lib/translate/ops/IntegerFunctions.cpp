// SPV_INTEL_shader_integer_functions2.
#include "translate/ops/Features.h"

namespace spirnir::translator {
namespace {

Instr *integerOperand(Context &ctx, Instruction inst, uint32_t index) {
  return ctx.values.shaped(inst, 2 + index, resultShape(ctx, inst, Number::Integer));
}

// For zero the searches give −1, from which both counts come to the bit size.
Instr *countZeros(Context &ctx, Instruction inst, bool leading) {
  Builder &b = ctx.builder;
  Instr *x = integerOperand(ctx, inst, 0);
  Instr *bound = ctx.values.imm(x->bitSize() - leading);
  Instr *count = leading ? b.isub(bound, b.ufind_msb(x)) : b.umin(b.find_lsb(x), bound);
  return b.convert(count, ScalarKind::Uint, ScalarKind::Uint, x->bitSize());
}

Instr *distance(Context &ctx, Instruction inst, AluOp max, AluOp min) {
  Builder &b = ctx.builder;
  Instr *x = integerOperand(ctx, inst, 0), *y = integerOperand(ctx, inst, 1);
  Instr *larger = b.alu(max, {x, y});
  return b.isub(larger, b.alu(min, {x, y}));
}

// x + y = 2(x & y) + (x ^ y) = 2(x | y) − (x ^ y), and halving these cannot overflow.
Instr *average(Context &ctx, Instruction inst, AluOp shift, bool roundsUp) {
  Builder &b = ctx.builder;
  Instr *x = integerOperand(ctx, inst, 0), *y = integerOperand(ctx, inst, 1);
  Instr *half = b.alu(shift, {b.ixor(x, y), ctx.values.imm(1)});
  return roundsUp ? b.isub(b.ior(x, y), half) : b.iadd(b.iand(x, y), half);
}

Instr *multiplyByLowHalf(Context &ctx, Instruction inst, AluOp extract) {
  Instr *x = integerOperand(ctx, inst, 0), *y = integerOperand(ctx, inst, 1);
  return ctx.builder.imul(x, ctx.builder.alu(extract, {y, ctx.values.imm(0), ctx.values.imm(16)}));
}

} // namespace

bool translateIntegerFunction(Context &ctx, Instruction inst) {
  using enum AluOp;
  auto define = [&](Instr *value) { ctx.values.define(inst, value); };
  switch (inst.op()) {
  case Op::UCountLeadingZerosINTEL: define(countZeros(ctx, inst, true)); break;
  case Op::UCountTrailingZerosINTEL: define(countZeros(ctx, inst, false)); break;
  case Op::AbsISubINTEL: define(distance(ctx, inst, imax, imin)); break;
  case Op::AbsUSubINTEL: define(distance(ctx, inst, umax, umin)); break;
  case Op::IAddSatINTEL: translateAlu(ctx, inst, iadd_sat, 2); break;
  case Op::UAddSatINTEL: translateAlu(ctx, inst, uadd_sat, 2); break;
  case Op::ISubSatINTEL: translateAlu(ctx, inst, isub_sat, 2); break;
  case Op::USubSatINTEL: translateAlu(ctx, inst, usub_sat, 2); break;
  case Op::IAverageINTEL: define(average(ctx, inst, ishr, false)); break;
  case Op::UAverageINTEL: define(average(ctx, inst, ushr, false)); break;
  case Op::IAverageRoundedINTEL: define(average(ctx, inst, ishr, true)); break;
  case Op::UAverageRoundedINTEL: define(average(ctx, inst, ushr, true)); break;
  case Op::IMul32x16INTEL: define(multiplyByLowHalf(ctx, inst, ibitfield_extract)); break;
  case Op::UMul32x16INTEL: define(multiplyByLowHalf(ctx, inst, ubitfield_extract)); break;
  default: return false;
  }
  return true;
}

} // namespace spirnir::translator
