// Ray tracing, ray queries and hit objects, beyond the instructions that are plain intrinsics.
#pragma once

#include "translate/ops/Intrinsics.h"

namespace spirnir::translator {

/// Reads a value from a ray query or a hit object.
void translateRayProperty(Context &ctx, Instruction inst);
/// SPV_NV_ray_tracing names the last source, a payload or callable data, by its Location.
void translateWithLocation(Context &ctx, Instruction inst, Intrinsic op, spv::StorageClass storage);
/// By the hit object in the first operand, and a hint if there is one. A hint of no bits is none.
void reorder(Context &ctx, Instruction inst, uint32_t hint);
void reorderAndExecute(Context &ctx, Instruction inst, uint32_t payload);
void traceReorderAndExecute(Context &ctx, Instruction inst, Intrinsic trace);
void translateStructureFromAddress(Context &ctx, Instruction inst);

inline constexpr HandlerRow kRayHandlers[] = {
    {Op::IgnoreIntersectionKHR, with<translatePlain, Intrinsic::ignore_ray_intersection>},
    {Op::IgnoreIntersectionNV, with<translatePlain, Intrinsic::ignore_ray_intersection>},
    {Op::TerminateRayKHR, with<translatePlain, Intrinsic::terminate_ray>},
    {Op::TerminateRayNV, with<translatePlain, Intrinsic::terminate_ray>},
    {Op::TraceNV,
     checked<translateWithLocation, Intrinsic::trace_ray, spv::StorageClass::RayPayloadKHR>},
    {Op::TraceMotionNV,
     checked<translateWithLocation, Intrinsic::trace_ray_motion, spv::StorageClass::RayPayloadKHR>},
    {Op::ExecuteCallableNV, checked<translateWithLocation, Intrinsic::execute_callable,
                                    spv::StorageClass::CallableDataKHR>},
    {Op::ConvertUToAccelerationStructureKHR, checked<translateStructureFromAddress>},

    {Op::HitObjectTraceRayEXT, checked<translatePlain, Intrinsic::hit_object_trace_ray>},
    {Op::HitObjectTraceRayMotionEXT,
     checked<translatePlain, Intrinsic::hit_object_trace_ray_motion>},
    {Op::HitObjectRecordEmptyEXT, checked<translatePlain, Intrinsic::hit_object_record_empty>},
    {Op::HitObjectExecuteShaderEXT, checked<translatePlain, Intrinsic::hit_object_execute_shader>},
    {Op::HitObjectGetAttributesEXT, checked<translatePlain, Intrinsic::hit_object_get_attributes>},
    {Op::ReorderThreadWithHintEXT, checked<translatePlain, Intrinsic::reorder_thread>},
    {Op::ReorderThreadWithHitObjectNV, checked<reorder, 1U>},
    {Op::ReorderThreadWithHitObjectEXT, checked<reorder, 1U>},
    {Op::HitObjectReorderExecuteShaderEXT, checked<reorderAndExecute, 1U>},
    {Op::HitObjectTraceReorderExecuteEXT,
     checked<traceReorderAndExecute, Intrinsic::hit_object_trace_ray>},
    {Op::HitObjectTraceMotionReorderExecuteEXT,
     checked<traceReorderAndExecute, Intrinsic::hit_object_trace_ray_motion>},

#define SPIRNIR_RAY_VALUE(value, kind, components, columns, query, nv, ext)                        \
  {Op::query, checked<translateRayProperty>}, {Op::nv, checked<translateRayProperty>},             \
      {Op::ext == Op::nv ? Op::Nop : Op::ext, checked<translateRayProperty>},
#include "spirv/Opcodes.def"
};

} // namespace spirnir::translator
