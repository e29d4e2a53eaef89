#include "translate/values/ResultDecorations.h"
#include "translate/Context.h"

namespace spirnir::translator {

namespace {

/// These describe one result, and not the steps that lead to it.
constexpr Flags<InstrFlag> kResultOnly =
    InstrFlag::NonUniform | InstrFlag::NoSignedWrap | InstrFlag::NoUnsignedWrap;

Flags<InstrFlag> fastMathFlags(uint32_t mask) {
  namespace Bit = spv::FPFastMathMode;
  using enum InstrFlag;
  constexpr std::pair<uint32_t, InstrFlag> kFlags[] = {{Bit::NotNaN, NotNaN},
                                                       {Bit::NotInf, NotInf},
                                                       {Bit::NSZ, NoSignedZero},
                                                       {Bit::AllowRecip, AllowRecip},
                                                       {Bit::AllowContract, AllowContract},
                                                       {Bit::AllowReassoc, AllowReassoc},
                                                       {Bit::AllowTransform, AllowTransform}};
  Flags<InstrFlag> flags = FastMath;
  for (auto [bit, flag] : kFlags)
    if (mask & (bit | Bit::Fast))
      flags |= flag;
  return flags;
}

} // namespace

void ResultDecorations::read(const Decoration *decorations, site::Site where) {
  Flags<InstrFlag> flags;
  for (const Decoration *at = decorations; at; at = at->next) {
    if (!applies(ctx_, *at, where))
      continue;
    switch (at->kind()) {
    case spv::Decoration::RelaxedPrecision: flags |= InstrFlag::RelaxedPrecision; break;
    case spv::Decoration::NonUniform: flags |= InstrFlag::NonUniform; break;
    case spv::Decoration::NoContraction: flags |= InstrFlag::Exact; break;
    case spv::Decoration::NoSignedWrap: flags |= InstrFlag::NoSignedWrap; break;
    case spv::Decoration::NoUnsignedWrap: flags |= InstrFlag::NoUnsignedWrap; break;
    case spv::Decoration::FPFastMathMode: flags |= fastMathFlags(at->operand()); break;
    default: break; // Conversions and pointers look up their own.
    }
  }
  flags_ = flags;
  ctx_.builder.setAluFlags(flags.without(kResultOnly));
}

void ResultDecorations::keepOperandsPrecise() {
  ctx_.builder.setAluFlags(ctx_.builder.aluFlags().without(InstrFlag::RelaxedPrecision));
}

void ResultDecorations::clear() {
  flags_ = {};
  ctx_.builder.setAluFlags({});
}

Instr *ResultDecorations::qualify(Instr *value) {
  auto *alu = dyn_cast<AluInstr>(value);
  auto *deref = dyn_cast<DerefInstr>(value);
  bool isNew = value->wordOffset() == ctx_.builder.wordOffset() && !isa<LoadConstInstr>(value) &&
               !isa<UndefInstr>(value) && !(deref && deref->derefKind() == DerefKind::Var);
  Flags<InstrFlag> flags = flags_;
  if (!isNew || !(alu || isa<IntrinsicInstr>(value)))
    flags = flags & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision);
  // On a comparison, precision is that of the operands; other booleans and pointers have none.
  bool hasPrecision = value->bitSize() > 1 || (alu && isNew && alu->src(0)->bitSize() > 1);
  if (!hasPrecision || deref) {
    flags = flags.without(InstrFlag::RelaxedPrecision);
    if (isNew)
      value->setFlags(value->flags().without(InstrFlag::RelaxedPrecision));
  }
  if (flags.without(value->flags()).empty())
    return value;
  if (!isNew && deref)
    value = ctx_.builder.derefLike(deref, deref->numSrcs() > 0 ? deref->src(0) : nullptr,
                                   deref->numSrcs() > 1 ? deref->src(1) : nullptr);
  else if (!isNew)
    value = ctx_.builder.mov(value);
  value->setFlags(value->flags() | flags);
  return value;
}

} // namespace spirnir::translator
