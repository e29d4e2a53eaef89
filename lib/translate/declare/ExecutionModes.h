#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Those of the entry point, once the constants are known.
void translateExecutionModes(Context &ctx);

} // namespace spirnir::translator
