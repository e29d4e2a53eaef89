// The ray tracing intrinsics that are more than a row of Opcodes.def.
#include "emit/module/RayDialects.h"
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

/// NV ray tracing names a payload by its location. The payload is the last source.
Value writeNvCall(Body &body, const IntrinsicInstr &instr, Op op) {
  Args args;
  for (const Use &use : instr.srcs().first(instr.numSrcs() - 1))
    if (const auto *structure = dyn_cast<DerefInstr>(use.value()))
      args.push_back(loadHandle(body, *structure, instr.flags().has(InstrFlag::NonUniform)));
    else
      args.push_back(body.src(use));
  const DerefInstr &payload = *instr.deref(instr.numSrcs() - 1);
  if (payload.derefKind() != DerefKind::Var)
    fail("the payload of ", instr.op(), " must be a whole variable");
  args.push_back(body.uint(nvPayloadLocation(*payload.variable())));
  body.effect(op, args);
  return {};
}

/// Reads a value of a query or a hit object, and takes the column that the intrinsic wants.
Value readRayValue(Body &body, const IntrinsicInstr &instr) {
  auto which = instr.attr<RayValue>(Attr::RayValue);
  RayValueInfo value = infoOf(which);
  bool ofQuery = instr.deref()->type()->is(TypeKind::RayQuery);
  Op op = ofQuery                              ? value.query
          : hasNvHitObjects(body.capabilities) ? value.hitObjectNv
                                               : value.hitObjectExt;
  ValueType type(kindOf(value.kind), value.kind == ScalarKind::Bool ? 1 : 32, value.components);
  uint32_t column = instr.attr(Attr::Column);
  if (op == Op::Nop || type != body.typeOf(instr) || (column && column >= value.columns))
    fail("SPIR-V has no ", instr.op(), " of ", which, " in this shape");

  Args args{pointerTo(body, *instr.deref())};
  // Some values belong to an intersection, which a further operand chooses.
  if (spv::info(op).minOperands > 3)
    args.push_back(body.uint(instr.attr(Attr::Committed) != 0));
  if (!value.columns)
    return body.op(op, type, args);
  Id vector = body.types.of(type);
  Id whole = which == RayValue::ObjectToWorld || which == RayValue::WorldToObject
                 ? body.module.unique(Op::TypeMatrix, 0, {vector, value.columns})
                 : body.module.unique(Op::TypeArray, 0, {vector, body.types.uint(value.columns)});
  return body.op(Op::CompositeExtract, type, {body.op(op, whole, args), column});
}

} // namespace

Written writeRayIntrinsic(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  if (instr.hasAttr(Attr::RayValue))
    return readRayValue(body, instr);
  bool nv = hasNvRayTracing(body.capabilities);
  switch (instr.op()) {
  case ignore_ray_intersection:
    return writePlain(body, instr, nv ? Op::IgnoreIntersectionNV : Op::IgnoreIntersectionKHR);
  case terminate_ray: return writePlain(body, instr, nv ? Op::TerminateRayNV : Op::TerminateRayKHR);
  case trace_ray: return nv ? Written(writeNvCall(body, instr, Op::TraceNV)) : std::nullopt;
  case execute_callable:
    return nv ? Written(writeNvCall(body, instr, Op::ExecuteCallableNV)) : std::nullopt;
  default: return std::nullopt;
  }
}

} // namespace spirnir::emit
