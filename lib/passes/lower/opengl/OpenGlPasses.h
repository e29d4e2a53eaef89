// The passes that turn what only OpenGL has into buffers, and the steps that they share.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

bool lowerUniformsToUbo(Shader &shader);
bool lowerAtomicsToSsbo(Shader &shader);

/// The first binding after those of all uniform and storage buffers. Fails unless `count` follow.
uint32_t firstFreeBinding(const Shader &shader, uint64_t count);
/// Inlines every call if one passes a pointer of the mode, so that each chain starts at a variable.
void inlineIfPassed(Shader &shader, Mode mode);

} // namespace spirnir
