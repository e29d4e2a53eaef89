// The passes on arithmetic that look further than one rule does. Each returns whether it changed
// the shader, and leaves dead code and copies for `simplify`.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

class Target;

bool propagateInvariant(Shader &shader);
bool shrinkVectors(Shader &shader);

} // namespace spirnir
