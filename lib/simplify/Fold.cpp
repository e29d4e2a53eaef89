// An op is folded by itself and rounded as the shader's float controls say, so nothing is ever
// contracted or reassociated, and NoContraction holds without being looked at.
#include "simplify/Fold.h"

namespace spirnir {
namespace {

Components readConstant(const AluInstr &alu, unsigned position) {
  Components components{};
  for (unsigned i = 0; i < alu.srcComponents(position); ++i)
    components[i] = cast<LoadConstInstr>(alu.src(position))->value(alu.use(position).swizzle()[i]);
  return components;
}

/// Where the condition is the same in every component.
Instr *foldSelect(Builder &builder, AluInstr &select) {
  Components condition = readConstant(select, 0);
  for (unsigned i = 1; i < select.numComponents(); ++i)
    if (condition[i] != condition[0])
      return nullptr;
  unsigned chosen = condition[0] ? 1 : 2;
  builder.setCursorBefore(&select);
  if (isa<LoadConstInstr>(select.src(chosen)))
    return builder.constant(
        select.bitSize(),
        std::span<const uint64_t>(readConstant(select, chosen).data(), select.numComponents()));
  return builder.materialize(AluSrc::of(&select, chosen));
}

Instr *evaluateAt(Builder &builder, AluInstr &alu, FloatControls controls) {
  Components srcs[4];
  for (unsigned i = 0; i < alu.numSrcs(); ++i)
    srcs[i] = readConstant(alu, i);
  Components result =
      evaluate(alu.op(), sharedBitSize(alu), alu.numComponents(), {srcs, alu.numSrcs()}, controls);
  builder.setCursorBefore(&alu);
  return builder.constant(alu.bitSize(), {result.data(), alu.numComponents()});
}

} // namespace

Instr *fold(Builder &builder, AluInstr &alu, FloatControls controls) {
  for (const Use &use : alu.srcs())
    if (!isa<LoadConstInstr>(use.value()))
      return use.position() > 0 && alu.op() == AluOp::bcsel ? foldSelect(builder, alu) : nullptr;
  return evaluateAt(builder, alu, controls);
}

} // namespace spirnir
