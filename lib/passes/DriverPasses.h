// The passes of the `driver` pipeline. Each returns whether it changed the shader, and may fail().
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

bool removeDeadVariables(Shader &shader);

} // namespace spirnir
