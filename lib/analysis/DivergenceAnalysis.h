#pragma once

#include "spirnir/Divergence.h"

namespace spirnir {

/// As Divergence::analyze(), for code that may fail().
Divergence analyzeDivergence(const Function &function);

} // namespace spirnir
