// The last steps of `backend` for a target. Each returns whether it changed the shader.
#pragma once

#include "spirnir/Shader.h"
#include "target/Target.h"

namespace spirnir {

/// Fails at an op that the target cannot express.
bool lowerAlu(Shader &shader, const Target &target);
bool fuseMultiplyAdds(Shader &shader, const Target &target);
bool lowerBoolToInt32(Shader &shader, const Target &target);
/// The same, but only for a shader that it has been through before.
bool keepBoolAsInt32(Shader &shader, const Target &target);

} // namespace spirnir
