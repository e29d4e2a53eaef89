#include "passes/DriverPasses.h"
#include "support/Scratch.h"

namespace spirnir {

bool removeDeadVariables(Shader &shader) {
  Scratch<> scratch(shader.limits().memoryBytes);
  std::span<bool> used = scratch.filled<bool>(shader.numVariables());
  for (Function *function : shader.functions())
    for (Block *block : function->blocks())
      for (Instr *instr : block->instrs())
        if (auto *deref = dyn_cast<DerefInstr>(instr); deref && deref->numSrcs() == 0)
          used[deref->variable()->index()] = true;

  bool progress = false;
  auto sweep = [&](List<Variable> &list) {
    for (Variable *variable : list)
      if (variable->mode() <= Mode::ShaderTemp && !used[variable->index()]) {
        list.remove(variable);
        progress = true;
      }
  };
  sweep(shader.variables());
  for (Function *function : shader.functions())
    sweep(function->locals());
  return progress;
}

} // namespace spirnir
