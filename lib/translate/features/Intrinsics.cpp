// Instructions that are one intrinsic. Its table row says how to read each operand.
#include "translate/features/Features.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

constexpr Flags<Stage> kEveryStage = Flags<Stage>::fromBits(UINT16_MAX);
constexpr Flags<Stage> kTracingStages = Stage::RayGen | Stage::ClosestHit | Stage::Miss;

Flags<Stage> stagesOf(Intrinsic op) {
  using enum Intrinsic;
  switch (op) {
  case interp_deref_at_centroid:
  case interp_deref_at_sample:
  case interp_deref_at_offset:
  case interp_deref_at_vertex:
  case load_tile_color:
  case load_tile_depth:
  case load_tile_stencil:
  case terminate:
  case demote:
  case is_helper_invocation:
  case begin_invocation_interlock:
  case end_invocation_interlock: return Stage::Fragment;
  case emit_vertex:
  case end_primitive: return Stage::Geometry;
  case set_vertex_and_primitive_count: return Stage::Mesh;
  case launch_mesh_workgroups:
  case launch_mesh_workgroups_with_payload_deref: return Stage::Task;
  case trace_ray:
  case trace_ray_motion: return kTracingStages;
  case execute_callable: return kTracingStages | Stage::Callable;
  case report_ray_intersection: return Stage::Intersection;
  case ignore_ray_intersection:
  case terminate_ray: return Stage::AnyHit;
  case reorder_thread:
  case reorder_thread_with_hit_object: return Stage::RayGen;
  default: return name(op).starts_with("hit_object_") ? kTracingStages : kEveryStage;
  }
}

bool isDerivative(Intrinsic op) {
  using enum Intrinsic;
  return op == ddx || op == ddy || op == ddx_fine || op == ddy_fine || op == ddx_coarse ||
         op == ddy_coarse;
}

} // namespace

void requireStage(Context &ctx, Intrinsic op) {
  if (isDerivative(op))
    requireDerivatives(ctx);
  else if (!stagesOf(op).has(ctx.stage()))
    fail("this instruction is not allowed in a ", ctx.stage(), " shader");
}

void requireDerivatives(Context &ctx) {
  if (ctx.stage() == Stage::Fragment || ctx.shader.find(ExecutionMode::DerivativeGroupQuadsKHR) ||
      ctx.shader.find(ExecutionMode::DerivativeGroupLinearKHR))
    return;
  bool couldHave = (Stage::Compute | Stage::Task | Stage::Mesh).has(ctx.stage());
  fail("a ", ctx.stage(), " shader has no derivatives",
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
  IntrinsicBuilder(ctx, inst, op).read(spv::info(inst.op()).hasResult ? 2 : 0).define();
}

} // namespace spirnir::translator
