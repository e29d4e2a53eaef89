// `assume` and `expect` are for the optimizer. A back end sees neither.
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"

namespace spirnir {

bool removeHints(Shader &shader) {
  return mayHaveHints(shader) && runOnFunctions(shader, [](Function &function) {
           bool progress = false;
           for (Block *block : function.blocks())
             for (Instr *instr : block->instrs()) {
               auto *hint = dyn_cast<IntrinsicInstr>(instr);
               if (!hint || (hint->op() != Intrinsic::assume && hint->op() != Intrinsic::expect))
                 continue;
               replaceInstr(hint, hint->src(0));
               progress = true;
             }
           return progress;
         });
}

} // namespace spirnir
