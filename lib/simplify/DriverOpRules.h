// What follows from the columns of a driver's own op.
#pragma once

#include "spirnir/Builder.h"

namespace spirnir {

/// Gives the constant that the instruction folds to, or null. It puts the sources of a commutative
/// op in one order, so that value numbering finds its equals.
Instr *simplifyDriverOp(Builder &builder, IntrinsicInstr &instr);

} // namespace spirnir
