// Instructions that are one intrinsic. Its table row says how to read each operand.
#include "ir/OpTraits.h"
#include "translate/ops/Features.h"

#include <algorithm>

namespace spirnir::translator {

void requireStage(Context &ctx, Intrinsic op) {
  if (has(op, IntrinsicTrait::Derivative))
    requireDerivatives(ctx);
  else if (!stageHas(ctx.stage(), op))
    fail("this instruction is not allowed in ", ctx.stage(), " shaders");
}

void requireDerivatives(Context &ctx) {
  if (ctx.stage() == Stage::Fragment || ctx.shader.find(ExecutionMode::DerivativeGroupQuadsKHR) ||
      ctx.shader.find(ExecutionMode::DerivativeGroupLinearKHR))
    return;
  bool couldHave = stageHas(ctx.stage(), Intrinsic::ddx);
  fail(ctx.stage(), " shaders have no derivatives",
       couldHave ? " without the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"
                 : "");
}

// NOLINTNEXTLINE(*-member-init): the sources are set as they are added.
IntrinsicBuilder::IntrinsicBuilder(Context &ctx, Instruction inst, Intrinsic op)
    : ctx_(ctx), inst_(inst), op_(op) {
  requireStage(ctx, op);
}

IntrinsicBuilder &IntrinsicBuilder::add(Instr *source) {
  srcs_[numSrcs_++] = source;
  return *this;
}

IntrinsicBuilder &IntrinsicBuilder::read(uint32_t first, uint32_t count) {
  const IntrinsicInfo &entry = info(op_);
  count = std::min(count, entry.numSrcs - numSrcs_);
  for (uint32_t i = 0; i < count; ++i)
    add(source(first + i, entry.srcs[numSrcs_]));
  return *this;
}

IntrinsicBuilder &IntrinsicBuilder::pad(Instr *filler) {
  while (numSrcs_ < info(op_).numSrcs)
    add(filler);
  return *this;
}

Instr *IntrinsicBuilder::source(uint32_t operand, Operand wanted) {
  Values &values = ctx_.values;
  switch (wanted.kind) {
  case Operand::Kind::Deref: return derefOperand(ctx_, inst_, operand);
  case Operand::Kind::Bool: return values.number(inst_, operand, Number::Bool);
  case Operand::Kind::Float: return values.number(inst_, operand, Number::Float);
  case Operand::Kind::Bits:
    if (info(op_).result.kind == Operand::Kind::Bits)
      return values.shaped(inst_, operand, ctx_.types.result(inst_).shape);
    return anyNumber(ctx_, inst_, operand);
  default:
    // SPIR-V lets most indices and counts have any size.
    if (wanted.bitSize == 32 && wanted.components == 1)
      return values.uint32(inst_, operand);
    return values.number(inst_, operand, Number::Integer);
  }
}

IntrinsicInstr *IntrinsicBuilder::build(std::initializer_list<AttrValue> attrs) {
  return ctx_.builder.intrinsic(op_, {srcs_, numSrcs_}, std::span(attrs));
}

void IntrinsicBuilder::define(std::initializer_list<AttrValue> attrs) {
  IntrinsicInstr *instr = build(attrs);
  switch (info(op_).result.kind) {
  case Operand::Kind::Void: return;
  case Operand::Kind::Uint: return defineInteger(ctx_, inst_, instr);
  case Operand::Kind::Float: resultShape(ctx_, inst_, Number::Float); [[fallthrough]];
  default: return ctx_.values.define(inst_, instr);
  }
}

void translatePlain(Context &ctx, Instruction inst, Intrinsic op) {
  IntrinsicBuilder(ctx, inst, op).read(spv::info(inst.op()).hasResult() ? 2 : 0).define();
}

} // namespace spirnir::translator
