#include "edit/BreakRelay.h"
#include "edit/Edit.h"
#include "edit/RepairDominance.h"

namespace spirnir {

Block *BreakRelay::addAfter(Loop *loop) {
  loops_.push(loop);
  Builder builder(function_, Cursor::afterPhis(loop->after()));
  builder.setWordOffset(loop->wordOffset());
  builder.pushIf(nullptr);
  return builder.jump(JumpKind::Break)->block();
}

void BreakRelay::finish(llvm::function_ref<bool(const JumpInstr *)> isRelayed) {
  if (!loops_.empty()) {
    Cfg cfg(function_, scratch_);
    Builder builder(function_, Cursor::afterPhis(function_.startBlock()));
    Instr *no = builder.immBool(false), *yes = builder.immBool(true);
    for (Loop *loop : loops_) {
      std::span<Block *const> breaks = cfg.predecessors(loop->after());
      builder.setCursor(Cursor::afterPhis(loop->after()));
      builder.setWordOffset(loop->wordOffset());
      PhiInstr *flag = builder.phi(breaks.size(), 1, 1);
      for (unsigned i = 0; i < breaks.size(); ++i)
        flag->setIncoming(i, breaks[i], isRelayed(breaks[i]->jump()) ? yes : no);
      cast<If>(loop->after()->next())->conditionUse().set(flag);
    }
  }
  conformPhis(function_, scratch_);
  repairDominance(function_, scratch_);
}

} // namespace spirnir
