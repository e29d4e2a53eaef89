#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// Leaves no access through a generic deref, and no addr_mode_is. Needs copies lowered.
bool lowerGenericPointers(Shader &shader);

} // namespace spirnir
