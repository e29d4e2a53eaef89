// The rewrites of IR that come before SPIR-V can be written.
#pragma once

#include "emit/module/Capabilities.h"

namespace spirnir::emit {

/// Null if the shader can be written as it is, which most can. Else a rewritten copy.
ShaderPtr legalize(const Shader &shader, const Capabilities &capabilities);

} // namespace spirnir::emit
