// OpSpecConstantOp can ask for the length of a cooperative matrix, which only the driver knows.
// Such an ID, and one op on it and a constant, stays undefined: no constant can use it, and a
// function that does computes it.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Whether the instruction is an OpSpecConstantOp of that kind.
bool dependsOnLength(Context &ctx, Instruction inst);
/// At the start of the current function.
const Value &computeFromLength(Context &ctx, Instruction inst);

} // namespace spirnir::translator
