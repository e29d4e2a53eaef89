// OpenCL's conversions, which may saturate and have any rounding mode.
#pragma once

#include "translate/values/WideVectors.h"

namespace spirnir::translator {

/// The lane of a conversion, as its opcode and decorations say.
Instr *convertInKernel(const Lane &lane, Instr *value, ScalarKind from, ScalarKind to);
/// To a float of any size.
Instr *roundFloat(Context &ctx, Instr *value, unsigned bitSize, spv::FPRoundingMode mode);

} // namespace spirnir::translator
