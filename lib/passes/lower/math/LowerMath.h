// Replaces mathematical ops by their precise definitions (Math.h).
#pragma once

#include "target/Target.h"

namespace spirnir {

class Shader;

/// Those that the target lacks. Outside OpenCL, it leaves the ops that the rule table defines more
/// briefly, to Vulkan's precision.
bool lowerMath(Shader &shader, const Target &target);

} // namespace spirnir
