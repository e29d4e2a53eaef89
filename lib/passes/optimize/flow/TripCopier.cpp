#include "passes/optimize/flow/TripCopier.h"

namespace spirnir {

TripCopier::TripCopier(Function &function, Arena &scratch)
    : function_(function), scratch_(scratch), controls_(FloatControls::of(function.shader())),
      cloner_({.value = *this}, scratch) {}

Instr *TripCopier::operator()(const Instr &original) {
  if (const auto *alu = dyn_cast<AluInstr>(&original))
    if (Instr *constant = fold(*alu))
      return constant;
  Instr *earlier = cloner_.copyOf(&original);
  return repeats(original, *earlier) ? earlier : nullptr;
}

// What stands in a branch of the trip before need not have run.
bool TripCopier::repeats(const Instr &original, const Instr &earlier) const {
  if (&earlier == &original || earlier.kind() != original.kind() ||
      original.block()->list() != body_)
    return false;
  for (const Use &use : original.srcs())
    if (cloner_.copyOf(use.value()) != earlier.src(use.position()))
      return false;
  return true;
}

Instr *TripCopier::fold(const AluInstr &original) {
  const uint64_t *values[4];
  for (const Use &use : original.srcs()) {
    const auto *constant = dyn_cast<LoadConstInstr>(cloner_.copyOf(use.value()));
    if (!constant)
      return nullptr;
    values[use.position()] = constant->values().data();
  }
  const Components result = evaluate(original, values, controls_);
  auto make = [&] {
    Builder builder(function_, Cursor::atEnd(function_.startBlock()));
    builder.setWordOffset(original.wordOffset());
    return builder.constant(original.bitSize(), {result.data(), original.numComponents()});
  };
  if (original.bitSize() != 32 || original.numComponents() != 1)
    return make();
  Instr *&word = words_.at(static_cast<uint32_t>(result[0]), scratch_);
  return word ? word : word = make();
}

} // namespace spirnir
