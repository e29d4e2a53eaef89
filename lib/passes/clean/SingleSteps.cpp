// copy_prop, constant_folding and cse: each takes one of the simplifier's steps over the shader.
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "simplify/Copies.h"
#include "simplify/Fold.h"
#include "simplify/ValueTable.h"
#include "spirnir/Passes.h"

namespace spirnir {

bool propagateCopies(Shader &shader) {
  return rewriteInstrs(shader, [](Builder &, Instr *instr) {
    bool changed = false;
    Instr *original = nullptr;
    if (auto *alu = dyn_cast<AluInstr>(instr)) {
      changed = forwardSources(*alu);
      original = isCopy(alu) ? copiedValue(*alu) : nullptr;
    } else if (auto *deref = dyn_cast<DerefInstr>(instr); deref && isRedundantCast(*deref)) {
      original = deref->parent();
    }
    if (original)
      replaceInstr(instr, original);
    return changed || original;
  });
}

bool foldConstants(Shader &shader) {
  FloatControls controls = FloatControls::of(shader);
  return rewriteInstrs(shader, [&](Builder &builder, Instr *instr) {
    Instr *folded =
        isa<AluInstr>(instr) ? fold(builder, *cast<AluInstr>(instr), controls) : nullptr;
    if (folded)
      replaceInstr(instr, folded);
    return folded != nullptr;
  });
}

bool eliminateCommonSubexpressions(Shader &shader) {
  return runOnFunctions(shader, [&](Function &function) {
    Scratch<> scratch(shader.limits().memoryBytes);
    Cfg cfg(function, scratch);
    Dominance dominance(cfg, scratch);
    ValueTable values(function, dominance, scratch);
    bool progress = false;
    for (Block *block : cfg.blocks()) {
      if (!cfg.isReachable(block))
        continue;
      values.enterBlock();
      for (Instr *instr : block->instrs())
        if (Instr *earlier = values.number(instr); earlier != instr) {
          replaceInstr(instr, earlier);
          progress = true;
        }
    }
    return progress;
  });
}

} // namespace spirnir
