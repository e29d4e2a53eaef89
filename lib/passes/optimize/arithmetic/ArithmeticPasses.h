// The passes on arithmetic that look further than one rule does. Each returns whether it changed
// the shader, and leaves dead code and copies for `simplify`.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

class Target;

/// False only if neither the variable nor any member of it is Invariant.
inline bool mayBeInvariant(const Variable &variable) {
  const Type *type = variable.type();
  return variable.io().flags.has(IoFlag::Invariant) |
         ((variable.mode() == Mode::ShaderOut) & type->isAggregate());
}
bool propagateInvariant(Shader &shader);
bool shrinkVectors(Shader &shader);

} // namespace spirnir
