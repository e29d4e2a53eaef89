// Arithmetic, comparisons and bit operations on scalars and vectors.
#pragma once

#include "translate/Handler.h"
#include "translate/values/SimpleAlu.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

/// One ALU op, whose sources are the operands from `first` on.
Instr *aluLane(const Lane &lane, AluOp op, uint32_t first);
/// Σ aᵢ·bᵢ.
Instr *floatDot(Context &ctx, Pieces a, Pieces b);

template <SimpleAlu::Form Form> void translateSimpleAlu(Context &ctx, Instruction inst);
Instr *shiftLane(const Lane &lane, AluOp op);
Instr *bitFieldLane(const Lane &lane, AluOp op);
Instr *bitCountLane(const Lane &lane);
Instr *scaledLane(const Lane &lane);
void translateExtendedArithmetic(Context &ctx, Instruction inst, AluOp low, AluOp high);
void translateAnyOrAll(Context &ctx, Instruction inst, AluOp op);
void translateSelect(Context &ctx, Instruction inst);
void translateDot(Context &ctx, Instruction inst);

inline constexpr auto kSimpleAluHandlers = [] {
  using enum SimpleAlu::Form;
  constexpr Handler kByForm[] = {translateSimpleAlu<Binary>, translateSimpleAlu<Unary>,
                                 translateSimpleAlu<Test>, translateSimpleAlu<Comparison>,
                                 translateSimpleAlu<Swapped>};
  std::array<HandlerRow, kSimpleAlu.size()> rows;
  for (size_t opcode = 0; opcode < rows.size(); ++opcode)
    if (kSimpleAlu[opcode].operands != Number::None)
      rows[opcode] = {static_cast<Op>(opcode),
                      kByForm[static_cast<size_t>(kSimpleAlu[opcode].form)]};
  return rows;
}();

inline constexpr HandlerRow kArithmeticHandlers[] = {
    {Op::Select, translateSelect},
    {Op::Dot, translateDot},
    {Op::VectorTimesScalar, componentwise<scaledLane>},
    {Op::FmaKHR, componentwise<aluLane, AluOp::ffma, 2U>},
    {Op::IAddCarry, with<translateExtendedArithmetic, AluOp::iadd, AluOp::uadd_carry>},
    {Op::ISubBorrow, with<translateExtendedArithmetic, AluOp::isub, AluOp::usub_borrow>},
    {Op::UMulExtended, with<translateExtendedArithmetic, AluOp::imul, AluOp::umul_high>},
    {Op::SMulExtended, with<translateExtendedArithmetic, AluOp::imul, AluOp::imul_high>},
    {Op::ShiftLeftLogical, componentwise<shiftLane, AluOp::ishl>},
    {Op::ShiftRightLogical, componentwise<shiftLane, AluOp::ushr>},
    {Op::ShiftRightArithmetic, componentwise<shiftLane, AluOp::ishr>},
    {Op::BitFieldInsert, componentwise<bitFieldLane, AluOp::bitfield_insert>},
    {Op::BitFieldSExtract, componentwise<bitFieldLane, AluOp::ibitfield_extract>},
    {Op::BitFieldUExtract, componentwise<bitFieldLane, AluOp::ubitfield_extract>},
    {Op::BitCount, componentwise<bitCountLane>},
    {Op::Any, with<translateAnyOrAll, AluOp::ior>},
    {Op::All, with<translateAnyOrAll, AluOp::iand>},
};

} // namespace spirnir::translator
