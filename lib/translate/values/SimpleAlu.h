// The instructions that are one ALU op, as the op table says: core ones on operands of one shape,
// and those of GLSL.std.450.
#pragma once

#include "ir/OpRows.h"
#include "spirv/AluForms.h"
#include "translate/declare/Types.h"

#include <array>

namespace spirnir::translator {

struct SimpleAlu {
  enum class Form : uint8_t {
    Binary,
    Unary,
    // These give booleans.
    Test, ///< Of one operand.
    Comparison,
    Swapped, ///< A comparison that takes the operands the other way round.
  };

  alignas(4) AluOp op = AluOp::mov;
  Number operands = Number::None; ///< None when the instruction is no such thing.
  Form form = Form::Binary;

  bool isSwapped() const { return form == Form::Swapped; }
};

/// Calls `visit(op, operands, form)` at compile time, for each op whose SPIR-V form takes just its
/// sources.
template <class Visitor> constexpr void forEachPlainForm(Visitor visit) {
  using namespace rows;
  constexpr AluInfo kOperands[] = {
#define SPIRNIR_ALU(id, result, srcs, properties, doc)                                             \
  aluInfo(result, SPIRNIR_BRACED srcs, properties),
#include "spirnir/AluOps.def"
  };
  for (size_t i = 0; i < std::size(kOperands); ++i)
    if (auto op = static_cast<AluOp>(i); !spv::formOf(op).numArguments)
      visit(op, kOperands[i], spv::formOf(op));
}

inline constexpr auto kSimpleAlu = [] {
  using enum SimpleAlu::Form;
  std::array<SimpleAlu, static_cast<size_t>(Op::BitReverse) + 1> table{};
  forEachPlainForm([&](AluOp op, const AluInfo &entry, const spv::AluForm &form) {
    Operand first = entry.srcs[0], last = entry.srcs[entry.numSrcs - 1];
    bool tests = entry.result.kind == Operand::Kind::Bool, isUnary = entry.numSrcs == 1;
    if (entry.numSrcs > 2 || first.components != Operand::kShared ||
        last.bitSize != first.bitSize || (!tests && entry.result.bitSize != first.bitSize))
      return;
    SimpleAlu::Form shape = tests ? (isUnary ? Test : Comparison) : (isUnary ? Unary : Binary);
    Number number = first.kind == Operand::Kind::Float ? Number::Float : Number::Integer;
    // Of several ops with one instruction, the first in the table is what it is read as.
    auto add = [&](Op opcode, SimpleAlu alu) {
      if (opcode != Op::Nop && table.at(static_cast<size_t>(opcode)).operands == Number::None)
        table[static_cast<size_t>(opcode)] = alu;
    };
    add(form.core, {op, number, shape});
    add(form.logical, {op, Number::Bool, shape});
    add(form.mirror, {op, number, Swapped});
  });
  return table;
}();

/// By GLSL.std.450 instruction; mov where there is no op, or a source has a size of its own.
inline constexpr auto kGlslAlu = [] {
  std::array<AluOp, static_cast<size_t>(spv::Glsl::NClamp) + 1> table{};
  forEachPlainForm([&](AluOp op, const AluInfo &entry, const spv::AluForm &form) {
    for (spv::Glsl instruction : {form.glsl, form.looser})
      if (instruction != spv::Glsl{} &&
          entry.srcs[entry.numSrcs - 1].bitSize == entry.srcs[0].bitSize)
        table.at(static_cast<size_t>(instruction)) = op;
  });
  return table;
}();

constexpr AluOp aluOpOf(spv::Glsl instruction) {
  auto index = static_cast<size_t>(instruction);
  return index < kGlslAlu.size() ? kGlslAlu[index] : AluOp::mov;
}

constexpr SimpleAlu simpleAlu(Op op) {
  auto index = static_cast<size_t>(op);
  return index < kSimpleAlu.size() ? kSimpleAlu[index] : SimpleAlu();
}

} // namespace spirnir::translator
