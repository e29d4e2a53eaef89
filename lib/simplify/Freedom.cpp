#include "simplify/Freedom.h"

namespace spirnir {
namespace {

/// From SPIR-V's FPFastMathMode, which an execution mode holds as it is.
Flags<InstrFlag> freedomOfMask(uint32_t mask) {
  using enum InstrFlag;
  static constexpr std::pair<uint32_t, InstrFlag> kBits[] = {{0x1, NotNaN},
                                                             {0x2, NotInf},
                                                             {0x4, NoSignedZero},
                                                             {0x8, AllowRecip},
                                                             {0x10000, AllowContract},
                                                             {0x20000, AllowReassoc},
                                                             {0x40000, AllowTransform}};
  Flags<InstrFlag> flags;
  for (auto [bit, flag] : kBits)
    if (mask & bit)
      flags |= flag;
  return flags;
}

} // namespace

// A reciprocal is allowed too, but gains nothing that a target's definition of fdiv does not, and
// programs count on 6 / 3 being 2.
FloatFreedom::FloatFreedom(const Shader &shader) : limit_(kAll) {
  using enum InstrFlag;
  if (shader.environment() != Environment::OpenCl)
    byDefault_ = kAll.without(AllowRecip);
  for (const ExecutionModeEntry &entry : shader.executionModes())
    if (entry.mode == ExecutionMode::SignedZeroInfNanPreserve)
      byDefault_ = byDefault_.without(NotNaN | NotInf | NoSignedZero);
    else if (entry.mode == ExecutionMode::FPFastMathDefault)
      byDefault_ = byDefault_ & freedomOfMask(entry.operands[1]);
}

Flags<InstrFlag> FloatFreedom::of(std::span<const AluInstr *const> instrs) const {
  Flags<InstrFlag> common = kAll;
  for (const AluInstr *instr : instrs)
    common = common & of(*instr);
  return common;
}

Flags<InstrFlag> FloatFreedom::flagsInPlaceOf(std::span<const AluInstr *const> instrs) const {
  using enum InstrFlag;
  Flags<InstrFlag> any, all = kAll | RelaxedPrecision;
  for (const AluInstr *instr : instrs) {
    any |= instr->flags();
    all = all & (instr->flags().has(FastMath) ? instr->flags()
                                              : byDefault_ | (instr->flags() & RelaxedPrecision));
  }
  return (any & (NonUniform | Exact | FastMath)) | (any.has(FastMath) ? all : all.without(kAll));
}

} // namespace spirnir
