// The passes of the `driver` pipeline. Each returns whether it changed the shader, and may fail().
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

class Target;

/// Memory that invocations share keeps its initializer, since no one of them may store it.
bool lowerVariableInitializers(Shader &shader);
bool lowerLocalInitializers(Shader &shader);
bool lowerReturns(Shader &shader);
bool lowerReturns(Function &function);
bool lowerContinueConstructs(Shader &shader);
bool lowerContinueConstructs(Function &function);
/// Needs no other pass before it, and leaves only the entry point and the callees of closures.
bool inlineFunctions(Shader &shader);

inline bool mayHaveHints(const Shader &shader) {
  return shader.mayHave(Intrinsic::assume) || shader.mayHave(Intrinsic::expect);
}
bool removeHints(Shader &shader);

bool lowerGlobalVarsToLocal(Shader &shader);
bool splitVarCopies(Shader &shader);
/// Copies of opaque objects stay, one for each object.
bool lowerVarCopies(Shader &shader);
bool lowerVarsToSsa(Shader &shader);
/// Does nothing but in a kernel whose calls are inlined.
bool resolveGenericPointers(Shader &shader);

bool propagateCopies(Shader &shader);
bool foldConstants(Shader &shader);
bool eliminateCommonSubexpressions(Shader &shader);
bool removeTrivialPhis(Shader &shader);
bool removeDeadControlFlow(Shader &shader);
bool removeDeadCode(Shader &shader);
bool removeDeadVariables(Shader &shader);
/// The seven above, in one forward and one backward walk.
bool optimize(Shader &shader);
/// As optimize(), with the algebraic rules in the same walk.
bool simplify(Shader &shader, const Target *target);
/// Whether simplify() might do more than optimize(), as far as a glance can tell.
bool mayGainByRules(const Shader &shader);
/// As simplify(), and each ALU op that works by components and that the target lacks gives way to
/// its definition. No float result changes otherwise.
bool simplifyAndDefine(Shader &shader, const Target &target);

/// Runs `bool pass(Function &)` on every function.
template <class FunctionPass> bool runOnFunctions(Shader &shader, FunctionPass &&pass) {
  bool progress = false;
  for (Function *function : shader.functions())
    progress |= pass(*function);
  return progress;
}

} // namespace spirnir
