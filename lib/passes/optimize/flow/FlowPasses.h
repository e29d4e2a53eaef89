// The optimizations of loops and ifs. Each returns whether it changed the shader, and leaves
// constant ifs, trivial phis and dead code to `simplify`.
//
// None changes which invocations run an instruction together, but for instructions that take no
// notice of the others. So no code is copied onto two paths that had met, and only what is timeless
// (see Mobility.h) leaves its if or loop.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

class Target;

bool removeJumps(Shader &shader);
bool propagateConditions(Shader &shader);
bool mergeIfs(Shader &shader);
bool flattenIfs(Shader &shader, const Target *target);
bool makeDiscardsConditional(Shader &shader, const Target *target);
bool lowerConditionalDiscards(Shader &shader);
bool unrollLoops(Shader &shader);
bool hoistInvariants(Shader &shader);

} // namespace spirnir
