// Undoes the loops of one trip that switches, returns and unrolling leave, and gives the other
// loops one back edge where that takes no flag. JumpRemover does the work.
#include "passes/optimize/flow/FlowPasses.h"
#include "passes/optimize/flow/JumpRemover.h"

#include <llvm/ADT/STLExtras.h>

namespace spirnir {
namespace {

/// Whether its continue construct ends in a break that is always taken, as in `do { } while
/// (false)`.
bool neverRepeats(const Loop &loop) {
  const auto *exit =
      loop.hasContinueConstruct() ? dyn_cast<If>(loop.continueList().lastBlock()->prev()) : nullptr;
  const auto *condition = exit ? dyn_cast<LoadConstInstr>(exit->condition()) : nullptr;
  return condition && branchOf(*exit, condition->value()).lastBlock()->jump();
}

} // namespace

bool removeJumps(Shader &shader) {
  return FlowEditor::runOnLoops(shader, [](FlowEditor &editor) {
    JumpRemover remover(editor);
    bool progress = false;
    // An inner loop comes before the one around it, and of two blocks the earlier, smaller one
    // moves.
    for (FlowEditor::Nested at : llvm::reverse(editor.constructs()))
      if (const auto *loop = dyn_cast<Loop>(at.node))
        progress |= remover.unwrap(at) || remover.removeContinues(at, neverRepeats(*loop)) ==
                                              JumpRemover::Continues::Removed;
    return progress;
  });
}

} // namespace spirnir
