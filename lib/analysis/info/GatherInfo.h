#pragma once

#include "spirnir/ShaderInfo.h"

namespace spirnir {

/// As gatherInfo(), for code that may fail().
ShaderInfo gatherShaderInfo(const Shader &shader);

} // namespace spirnir
