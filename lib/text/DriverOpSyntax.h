// A driver's own ops in IR text:
//
//   decl_op alu f mad (f, f, f) with (rounding) (commutative, stages=fragment)
//   32 %4 = @@mad (%1, %2, %3) (rounding=1)
#pragma once

#include "ir/DriverOps.h"
#include "text/Scanner.h"
#include "text/Writer.h"

namespace spirnir::text {

void printDriverOp(Writer &out, const DriverOp &op);
/// After the keyword.
void parseDriverOp(Scanner &in, Shader &shader);

/// The attributes of an instruction of the op.
Fields fieldsOf(const DriverOp &op, const IntrinsicInstr &instr);

} // namespace spirnir::text
