// Arrays of descriptors, as derefs see them.
#pragma once

#include "spirnir/Instr.h"
#include "spirnir/Type.h"

#include <algorithm>

namespace spirnir {

inline bool isBufferMode(Mode mode) { return mode == Mode::Ubo || mode == Mode::Ssbo; }

/// The descriptors in a type's levels of array, at most UINT32_MAX; 0 if one has no fixed length.
inline uint32_t countDescriptors(const Type *type) {
  uint64_t count = 1;
  for (; type->is(TypeKind::Array); type = type->element())
    count = std::min<uint64_t>(count * type->length(), UINT32_MAX);
  return static_cast<uint32_t>(count);
}

/// Whether a deref_array or deref_ptr_as_array steps from buffer to buffer, and not within one: its
/// elements are blocks, and have no stride.
inline bool selectsBuffer(const DerefInstr &step) {
  uint32_t stride =
      step.derefKind() == DerefKind::Array ? step.parent()->type()->stride() : step.stride();
  return isBufferMode(step.mode()) && stride == 0 && step.type()->withoutArrays()->isBlock();
}

} // namespace spirnir
