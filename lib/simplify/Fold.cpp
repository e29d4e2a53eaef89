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

} // namespace

Instr *fold(Builder &builder, AluInstr &alu, FloatControls controls) {
  const uint64_t *values[4];
  for (const Use &use : alu.srcs()) {
    const auto *constant = dyn_cast<LoadConstInstr>(use.value());
    if (!constant)
      return use.position() > 0 && alu.op() == AluOp::bcsel ? foldSelect(builder, alu) : nullptr;
    values[use.position()] = constant->values().data();
  }
  builder.setCursorBefore(&alu);
  return builder.constant(alu.bitSize(),
                          {evaluate(alu, values, controls).data(), alu.numComponents()});
}

} // namespace spirnir
