#include "translate/ops/Intrinsics.h"
#include "ir/OpTraits.h"
#include "translate/memory/Pointers.h"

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
IntrinsicBuilder::IntrinsicBuilder(const Lane &lane, Intrinsic op) : lane_(lane), op_(op) {
  requireStage(lane.ctx, op);
  if (!lane.isWhole() && info(op).result.components != Operand::kShared)
    fail("this instruction cannot give a result of type ", lane.ctx.describe(lane.inst[0]));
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
  Context &ctx = lane_.ctx;
  Instruction inst = lane_.inst;
  Lane lane = wanted.components == Operand::kShared ? lane_ : Lane(ctx, inst);
  switch (wanted.kind) {
  case Operand::Kind::Deref: return derefOperand(ctx, inst, operand);
  case Operand::Kind::Bool: return lane.number(operand, Number::Bool);
  case Operand::Kind::Float: return lane.number(operand, Number::Float);
  case Operand::Kind::Bits:
    if (info(op_).result.kind == Operand::Kind::Bits)
      return lane.shaped(operand, lane.type().shape);
    if (lane.typeOf(operand).shape.number == Number::None)
      fail(ctx.describe(inst[operand]), " must be a scalar or a vector");
    return lane.leaf(operand);
  default:
    // SPIR-V lets most indices and counts have any size.
    if (wanted.bitSize == 32 && wanted.components == 1)
      return ctx.values.uint32(inst, operand);
    return lane.number(operand, Number::Integer);
  }
}

IntrinsicInstr *IntrinsicBuilder::build(std::initializer_list<AttrValue> attrs) {
  return lane_.ctx.builder.intrinsic(op_, {srcs_, numSrcs_}, std::span(attrs));
}

Instr *IntrinsicBuilder::result(std::initializer_list<AttrValue> attrs) {
  Operand::Kind kind = info(op_).result.kind;
  if (kind == Operand::Kind::Float)
    lane_.shape(Number::Float);
  return kind == Operand::Kind::Uint ? lane_.resized(build(attrs)) : build(attrs);
}

void IntrinsicBuilder::define(std::initializer_list<AttrValue> attrs) {
  lane_.ctx.values.define(lane_.inst, result(attrs));
}

void defineIntrinsic(Context &ctx, Instruction inst, Intrinsic op, uint32_t first,
                     std::initializer_list<AttrValue> attrs) {
  defineByLane(ctx, inst, [&](const Lane &lane) {
    return IntrinsicBuilder(lane, op).read(first).result(attrs);
  });
}

void translatePlain(Context &ctx, Instruction inst, Intrinsic op) {
  if (spv::info(inst.op()).hasResult())
    return defineIntrinsic(ctx, inst, op, 2);
  IntrinsicBuilder(ctx, inst, op).read(0).build();
}

// OpFwidth: |∂p/∂x| + |∂p/∂y|.
Instr *widthLane(const Lane &lane, Intrinsic alongX, Intrinsic alongY) {
  Builder &b = lane.ctx.builder;
  Instr *x = b.fabs(IntrinsicBuilder(lane, alongX).read(2).result());
  return b.fadd(x, b.fabs(IntrinsicBuilder(lane, alongY).read(2).result()));
}

} // namespace spirnir::translator
