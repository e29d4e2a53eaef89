// Removes the local and private variables that no deref names. The others are the shader's
// interface, or take up memory that the driver lays out, and stay.
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"

namespace spirnir {

bool removeDeadVariables(Shader &shader) {
  Scratch<> scratch(shader.limits().memoryBytes);
  std::span<bool> isNamed = scratch.filled<bool>(shader.numVariables());
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr = block->instrs().front(); instr; instr = instr->next())
        if (const auto *deref = dyn_cast<DerefInstr>(instr);
            deref && deref->derefKind() == DerefKind::Var)
          isNamed[deref->variable()->index()] = true;

  auto sweep = [&](List<Variable> &variables) {
    bool progress = false;
    for (Variable *variable : variables)
      if (isTemporary(variable) && !isNamed[variable->index()]) {
        variables.remove(variable);
        progress = true;
      }
    return progress;
  };
  bool progress = sweep(shader.variables());
  return runOnFunctions(shader, [&](Function &function) { return sweep(function.locals()); }) ||
         progress;
}

} // namespace spirnir
