// Ray tracing has two dialects, and the IR is the same for both. A shader keeps the one it had.
#pragma once

#include "emit/module/Capabilities.h"

namespace spirnir::emit {

inline bool hasNvRayTracing(const Capabilities &capabilities) {
  return capabilities.declared(Capability::RayTracingNV) &&
         !capabilities.declared(Capability::RayTracingKHR);
}

inline bool hasNvHitObjects(const Capabilities &capabilities) {
  return !capabilities.declared(Capability::ShaderInvocationReorderEXT);
}

/// The EXT form of an NV hit object instruction, if the shader has that dialect. Else the opcode.
spv::Op inDialect(spv::Op op, const Capabilities &capabilities);

/// How the IR holds a value of a ray query or a hit object, and what reads it.
struct RayValueInfo {
  ScalarKind kind;
  uint8_t components;
  uint8_t columns; ///< 0 for a scalar or a vector.
  spv::Op query, hitObjectNv, hitObjectExt;
};
RayValueInfo infoOf(RayValue value);

} // namespace spirnir::emit
