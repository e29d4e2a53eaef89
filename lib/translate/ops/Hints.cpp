#include "translate/ops/Hints.h"
#include "translate/values/Walk.h"

namespace spirnir::translator {

void translateAssume(Context &ctx, Instruction inst) {
  ctx.builder.intrinsic(Intrinsic::assume, {ctx.values.boolean(inst, 0)});
}

Instr *expectedLane(const Lane &lane) {
  Instr *value = lane.shaped(2, lane.type().shape);
  Instr *expected = lane.shaped(3, lane.type().shape);
  return lane.ctx.builder.intrinsic(Intrinsic::expect, {value, expected});
}

// Only numbers can be `undef` in the IR: a pointer or a stored value is a deref already.
void translateFreeze(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  auto descend = [](Part whole, uint32_t index) { return whole.element(index); };
  auto freeze = [&](Part part, const SpvType &leaf) -> Part {
    if (leaf.shape.number == Number::None)
      return part;
    return ctx.builder.intrinsic(Intrinsic::freeze, {ctx.values.leaf(part, leaf)});
  };
  ctx.values.define(inst, mapLeaves(ctx, type, ctx.values.ofType(inst, 2, type), descend, freeze));
}

} // namespace spirnir::translator
