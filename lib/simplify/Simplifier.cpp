#include "simplify/Simplifier.h"

#include "edit/Edit.h"
#include "simplify/Copies.h"
#include "simplify/Fold.h"

namespace spirnir {

Simplifier::Simplifier(Function &function, const Target *target, Arena &scratch)
    : builder_(function), target_(target), controls_(FloatControls::of(function.shader())),
      unsettled_(scratch) {}

Instr *Simplifier::simpler(Instr *instr) {
  if (auto *deref = dyn_cast<DerefInstr>(instr))
    return isRedundantCast(*deref) ? deref->parent() : nullptr;
  auto *alu = dyn_cast<AluInstr>(instr);
  if (!alu)
    return nullptr;
  forwardSources(*alu);
  if (Instr *original = isCopy(alu) ? copiedValue(*alu) : nullptr)
    return original;
  return mayFold(*alu) ? fold(builder_, *alu, controls_) : nullptr;
}

Instr *Simplifier::simplify(Instr *instr) {
  Instr *better = simpler(instr);
  if (!better)
    return instr;
  replaceInstr(instr, better);
  return better;
}

Instr *Simplifier::make(Builder &builder, AluOp op, std::initializer_list<AluSrc> srcs) {
  return simplify(builder.alu(op, std::span(srcs)));
}

void Simplifier::replace(Instr *old, Instr *value) {
  for (const Use *use : old->uses())
    if (Instr *user = use->user())
      unsettled_.push(user);
  replaceInstr(old, value);
}

void Simplifier::settle() {
  while (!unsettled_.empty())
    if (Instr *instr = unsettled_.pop(); instr->block())
      if (Instr *better = simpler(instr))
        replace(instr, better);
}

} // namespace spirnir
