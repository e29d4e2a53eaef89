// A break leaves one loop. To leave the next one too, it is relayed: `if (flag) break` follows the
// inner loop, where the flag is a phi that tells which break was taken.
#pragma once

#include "spirnir/Builder.h"
#include "support/Scratch.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir {

class BreakRelay {
public:
  BreakRelay(Function &function, Arena &scratch)
      : function_(function), scratch_(scratch), loops_(scratch) {}

  /// Returns the block of the new break.
  Block *addAfter(Loop *loop);
  /// Once all the jumps are in place: sets the flags, and gives the new paths their phis.
  void finish(llvm::function_ref<bool(const JumpInstr *)> isRelayed);

private:
  Function &function_;
  Arena &scratch_;
  ArenaVector<Loop *> loops_;
};

} // namespace spirnir
