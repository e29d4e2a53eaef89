// Turns one load, store or atomic on a deref into intrinsics on its address.
#pragma once

#include "passes/lower/Address.h"

namespace spirnir {

/// Whether it is a load, store or atomic whose first source is the deref.
bool isMemoryAccess(Intrinsic op);

/// Builds what replaces the access, and returns its result if it has one.
Instr *buildMemoryAccess(Builder &builder, const IntrinsicInstr *access, Address address);

} // namespace spirnir
