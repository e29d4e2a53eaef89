#pragma once

#include "translate/Constants.h"

namespace spirnir::translator {

/// Gives the shader the modes of one entry point, once the constants are known.
void translateExecutionModes(Context &ctx, Constants &constants, uint32_t entryId);

} // namespace spirnir::translator
