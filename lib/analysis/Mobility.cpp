#include "analysis/Mobility.h"

#include <algorithm>

namespace spirnir {
namespace {

/// SPIR-V leaves the behaviour undefined when the lowest number is divided by -1.
bool mayOverflowDivision(const AluInstr &alu) {
  if (!has(alu.op(), AluTrait::Divides) || info(alu.op()).result.kind != Operand::Kind::Int)
    return false;
  const auto *divisor = dyn_cast<LoadConstInstr>(alu.src(1));
  for (unsigned i = 0; i < alu.numComponents(); ++i)
    if (!divisor || divisor->signedValue(alu.use(1).swizzle()[i]) == -1)
      return true;
  return false;
}

/// Whether it leads from a variable, by constant indices that lie within its type.
bool staysInVariable(const DerefInstr *deref) {
  for (; deref->derefKind() != DerefKind::Var; deref = deref->parent()) {
    if (deref->derefKind() == DerefKind::Struct)
      continue;
    if (deref->derefKind() != DerefKind::Array)
      return false;
    const auto *index = dyn_cast<LoadConstInstr>(deref->arrayIndex());
    const Type *whole = deref->parent()->type();
    if (!index || index->signedValue() < 0 ||
        index->value() >= (whole->isValue() ? whole->numComponents() : whole->length()))
      return false;
  }
  return true;
}

/// Memory that is always there in full, with no descriptor in between.
bool isAlwaysBound(Mode mode) {
  return (Mode::ShaderIn | Mode::SystemValue | Mode::PushConst | Mode::Constant).has(mode);
}

bool cannotFault(const IntrinsicInstr &intrinsic) {
  if (intrinsic.op() == Intrinsic::load_deref)
    return isAlwaysBound(intrinsic.deref()->mode()) && staysInVariable(intrinsic.deref());
  if (intrinsic.numSrcs() == 0)
    return true;
  // The sources of a lowered load are offsets and vertices, and for an interpolated one weights.
  std::optional<Mode> memory = traits(intrinsic.op()).memory;
  return memory && isAlwaysBound(*memory) &&
         std::ranges::all_of(intrinsic.srcs(), [](const Use &use) {
           const auto *constant = dyn_cast<LoadConstInstr>(use.value());
           return use.value()->numComponents() > 1 || (constant && constant->value() == 0);
         });
}

} // namespace

bool isTimeless(const Instr &instr, Stage stage) {
  switch (instr.kind()) {
  case InstrKind::Alu:
  case InstrKind::Deref:
  case InstrKind::LoadConst:
  case InstrKind::Undef: return true;
  case InstrKind::Tex: return !cast<TexInstr>(&instr)->usesDerivatives();
  case InstrKind::Intrinsic: {
    const auto &intrinsic = *cast<IntrinsicInstr>(&instr);
    if (intrinsic.op() == Intrinsic::load_deref)
      return readsConstantMemory(intrinsic, stage) && !observesOthers(intrinsic);
    return isPure(intrinsic.op(), stage) && !info(intrinsic.op()).convergent &&
           !observesOthers(intrinsic);
  }
  default: return false;
  }
}

bool canSpeculate(const Instr &instr, Stage stage) {
  if (const auto *alu = dyn_cast<AluInstr>(&instr))
    return !mayOverflowDivision(*alu);
  if (isa<TexInstr>(&instr) || !isTimeless(instr, stage))
    return false;
  return !isa<IntrinsicInstr>(&instr) || cannotFault(*cast<IntrinsicInstr>(&instr));
}

} // namespace spirnir
