// The column "SPIR-V form" of AluOps.def. The emitter reads it from the op to the instruction, and
// the translator the other way, where the instruction takes just the op's sources.
#pragma once

#include "spirnir/Ops.h"
#include "spirv/Grammar.h"

#include <array>

namespace spirnir::spv {

/// With neither `core` nor `glsl`, the emitter has code of its own for the op.
struct AluForm {
  /// A source, or a constant of the result's type.
  enum class Argument : uint8_t { A, B, C, D, Zero, One };

  Op core = Op::Nop;
  Glsl glsl{};
  Op logical = Op::Nop; ///< In place of `core`, on booleans.
  Op mirror = Op::Nop;  ///< Does the same with the two sources swapped.
  Glsl looser{};        ///< Leaves open what the op settles, so it is read as the op too.
  /// What the op's integer operands are to SPIR-V; empty where either signedness will do.
  std::optional<ScalarKind> integers;
  uint8_t maxBitSize = 64;
  /// None when the instruction takes the sources in order.
  uint8_t numArguments = 0;
  std::array<Argument, 4> arguments{};

  template <class T>
  constexpr AluForm with(T AluForm::*field, std::type_identity_t<T> value) const {
    AluForm form = *this;
    form.*field = value;
    return form;
  }
  template <class... Arguments> constexpr AluForm of(Arguments... list) const {
    return with(&AluForm::arguments, {list...}).with(&AluForm::numArguments, sizeof...(list));
  }
  constexpr AluForm onBooleans(Op op) const { return with(&AluForm::logical, op); }
  constexpr AluForm swapped(Op op) const { return with(&AluForm::mirror, op); }
  constexpr AluForm orFrom(Glsl op) const { return with(&AluForm::looser, op); }
  constexpr AluForm typed(ScalarKind kind) const { return with(&AluForm::integers, kind); }
  constexpr AluForm upTo32Bits() const { return with(&AluForm::maxBitSize, 32); }
};

namespace forms {

// NOLINTBEGIN(readability-identifier-naming)
inline constexpr AluForm Own{};
/// Only OpenCL.std has the op, so the emitter refuses it.
inline constexpr AluForm KernelOnly{};
constexpr AluForm Core(Op op) {
  AluForm form;
  form.core = op;
  return form;
}
constexpr AluForm Glsl(spv::Glsl op) {
  AluForm form;
  form.glsl = op;
  return form;
}
// NOLINTEND(readability-identifier-naming)

using enum Op;
using enum spv::Glsl;
using enum AluForm::Argument;
using enum ScalarKind;

inline constexpr AluForm kByOp[] = {
#define SPIRNIR_ALU_ROW(id, result, srcs, properties, traits, form, doc) form,
#include "spirnir/AluOps.def"
};

} // namespace forms

constexpr const AluForm &formOf(AluOp op) {
  auto index = static_cast<size_t>(op);
  return index < std::size(forms::kByOp) ? forms::kByOp[index] : forms::Own;
}

} // namespace spirnir::spv
