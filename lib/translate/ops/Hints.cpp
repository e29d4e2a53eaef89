#include "translate/ops/Hints.h"
#include "translate/values/Walk.h"

namespace spirnir::translator {

// A promise that no pass of ours would use, so only its operand is checked.
void translateAssume(Context &ctx, Instruction inst) { ctx.values.boolean(inst, 0); }

// The result is the value, whatever it was expected to be.
void translateExpect(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  ctx.values.ofType(inst, 3, type);
  ctx.values.define(inst, ctx.values.ofType(inst, 2, type));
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
