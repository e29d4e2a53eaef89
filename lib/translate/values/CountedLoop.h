// Control flow inside what is one instruction in SPIR-V.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Fails unless so many more ifs and loops fit around the cursor.
inline void requireNesting(Context &ctx, unsigned levels) {
  uint32_t limit = ctx.options.limits.controlFlowNesting;
  if (ctx.values.regions.depth() + levels > limit)
    failLimit("the nesting of ifs and loops", "control-flow-nesting", limit);
}

/// `for (i = first; i < end; i += step) body(i)`, on unsigned integers.
template <class Body>
void buildCountedLoop(Context &ctx, Instr *first, Instr *end, Instr *step, Body body) {
  requireNesting(ctx, 2);
  Builder &b = ctx.builder;
  Loop *loop = b.pushLoop();
  PhiInstr *index = b.phi(2, first->bitSize(), 1);
  If *exit = b.pushIf(b.uge(index, end));
  b.jump(JumpKind::Break);
  b.pop(exit);
  body(index);
  index->setIncoming(0, loop->before(), first);
  index->setIncoming(1, b.cursor().block, b.iadd(index, step));
  b.pop(loop);
}

} // namespace spirnir::translator
