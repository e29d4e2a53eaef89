// The passes on arithmetic that look further than one rule does. Each returns whether it changed
// the shader, and leaves dead code and copies for `simplify`.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

class Target;

/// True for every output that is Invariant or has a member that is, and for few other variables.
inline bool mayBeInvariant(const Variable &variable) {
  return variable.io().flags.has(IoFlag::Invariant) ||
         (variable.type()->isAggregate() && variable.mode() == Mode::ShaderOut);
}

bool propagateInvariant(Shader &shader);
bool shrinkVectors(Shader &shader);

} // namespace spirnir
