// Derefs as SPIR-V's pointers. Steps into arrays and structs are written where they are used, a
// whole chain in one instruction.
#pragma once

#include "emit/body/Body.h"

namespace spirnir::emit {

/// The member or element that a step selects.
Value indexOf(Body &body, const DerefInstr &step);
Value pointerTo(Body &body, const DerefInstr &deref);
/// One step further.
Value pointerToChild(Body &body, Value pointer, const Type *type, uint32_t index);
/// The pointer for an access, marked if the descriptor that it leads into is not uniform.
Value pointerForAccess(Body &body, const DerefInstr &deref, Flags<Access> access);
/// Loads an image, a sampler or an acceleration structure.
Id loadHandle(Body &body, const DerefInstr &deref, bool nonUniform);

} // namespace spirnir::emit
