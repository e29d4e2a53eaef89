/// The options of the lowering passes, for every tool that runs passes.
#pragma once

#include "spirnir/Lowering.h"

namespace spirnir::tool {

LoweringOptions loweringOptionsFromFlags();

} // namespace spirnir::tool
