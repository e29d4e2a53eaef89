// How the sources of a closure reach its callee.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// The callee's parameter that a source of a call or closure is for.
inline uint32_t parameterOf(const Use &use) {
  const auto *call = cast<CallInstr>(use.user());
  return static_cast<uint32_t>(call->callee()->params().size()) - call->numSrcs() + use.position();
}

/// A cooperative matrix that a closure binds to a scalar parameter gives each call the element at
/// that call's row and column. This is the element's type, or null for any other source.
inline const Type *boundElement(const Use &use) {
  const auto *call = cast<CallInstr>(use.user());
  const auto *deref = dyn_cast<DerefInstr>(use.value());
  bool bindsMatrix = call->isClosure() && deref && deref->type()->is(TypeKind::CooperativeMatrix);
  return bindsMatrix && !call->callee()->params()[parameterOf(use)].pointee
             ? deref->type()->element()
             : nullptr;
}

} // namespace spirnir
