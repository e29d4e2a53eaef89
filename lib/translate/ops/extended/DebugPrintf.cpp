// NonSemantic.DebugPrintf. It cannot change the meaning, so what it cannot print is left out.
#include "translate/ops/extended/ExtendedInstructions.h"

namespace spirnir::translator {

void translateDebugPrintf(Context &ctx, Instruction inst) {
  constexpr uint32_t kDebugPrintf = 1;
  if (ctx.module.definition(inst[2]).string(1) != "NonSemantic.DebugPrintf" ||
      inst[3] != kDebugPrintf)
    return;
  const Instruction format = ctx.module.definition(inst[kFirstArgument]);
  if (format.op() != Op::String)
    return ctx.warn(inst, "the format of DebugPrintf is not an OpString");
  for (uint32_t operand = kFirstArgument + 1; inst.has(operand); ++operand) {
    const Shape shape = ctx.values.typeOf(inst, operand).shape;
    if (shape.number == Number::None || shape.components > Swizzle::kLanes)
      break;
    const ScalarKind kind = shape.number == Number::Float ? ScalarKind::Float : ScalarKind::Uint;
    ctx.builder.intrinsic(Intrinsic::debug_printf_argument, {ctx.values.leaf(inst, operand)},
                          {kind});
  }
  ctx.builder.intrinsic(Intrinsic::debug_printf,
                        {ctx.prologue.imm(ctx.module.offsetOf(format), 32)});
}

} // namespace spirnir::translator
