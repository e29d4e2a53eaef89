// The passes that optimize memory and arrays. Each returns whether it changed the shader, and may
// fail(). They leave the copies and unused values that they make for `simplify`.
#pragma once

#include "spirnir/Lowering.h"

namespace spirnir {

class LocalAccesses;
class MemoryEvents;
class Target;

/// The options say which memory will get bounds checks, where a store need not take place.
bool forwardLoads(Shader &shader, const LoweringOptions &options);
bool removeDeadStores(Shader &shader, const LoweringOptions &options);
/// Both, on one analysis, and only where findPromisingSpaces() sees something to gain.
bool optimizeMemory(Shader &shader, const LoweringOptions &options);

bool forwardLoads(Function &function, MemoryEvents &events, detail::Arena &scratch);
bool removeDeadStores(Function &function, MemoryEvents &events, detail::Arena &scratch);

/// Passes in a row share the list of accesses, until one of them changes the shader.
bool splitArrayVars(Shader &shader, LocalAccesses &locals);
bool forwardArrayCopies(Shader &shader, LocalAccesses &locals);
bool promoteConstantArrays(Shader &shader, LocalAccesses &locals);
bool forwardMatrixCopies(Shader &shader);
/// The four above, and the smallest arrays that are left become selects.
bool optimizeArrays(Shader &shader, const Target *target);

inline bool hasLocals(const Shader &shader) {
  for (const Function *function : shader.functions())
    if (!function->locals().empty())
      return true;
  return false;
}

} // namespace spirnir
