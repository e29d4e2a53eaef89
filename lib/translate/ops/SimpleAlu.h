// The instructions that are one ALU op on operands of one shape.
#pragma once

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

inline constexpr auto kSimpleAlu = [] {
  using enum AluOp;
  using enum Number;
  using enum SimpleAlu::Form;
  constexpr std::pair<Op, SimpleAlu> kRows[] = {
      {Op::FNegate, {fneg, Float, Unary}},
      {Op::FAdd, {fadd, Float, Binary}},
      {Op::FSub, {fsub, Float, Binary}},
      {Op::FMul, {fmul, Float, Binary}},
      {Op::FDiv, {fdiv, Float, Binary}},
      {Op::FRem, {frem, Float, Binary}},
      {Op::FMod, {fmod, Float, Binary}},
      {Op::QuantizeToF16, {fquantize2f16, Float, Unary}},
      {Op::IsNan, {fisnan, Float, Test}},
      {Op::IsInf, {fisinf, Float, Test}},
      {Op::FOrdEqual, {feq, Float, Comparison}},
      {Op::FUnordEqual, {fequ, Float, Comparison}},
      {Op::FOrdNotEqual, {fneo, Float, Comparison}},
      {Op::FUnordNotEqual, {fneu, Float, Comparison}},
      {Op::FOrdLessThan, {flt, Float, Comparison}},
      {Op::FUnordLessThan, {fltu, Float, Comparison}},
      {Op::FOrdGreaterThan, {flt, Float, Swapped}},
      {Op::FUnordGreaterThan, {fltu, Float, Swapped}},
      {Op::FOrdLessThanEqual, {fge, Float, Swapped}},
      {Op::FUnordLessThanEqual, {fgeu, Float, Swapped}},
      {Op::FOrdGreaterThanEqual, {fge, Float, Comparison}},
      {Op::FUnordGreaterThanEqual, {fgeu, Float, Comparison}},
      {Op::SNegate, {ineg, Integer, Unary}},
      {Op::IAdd, {iadd, Integer, Binary}},
      {Op::ISub, {isub, Integer, Binary}},
      {Op::IMul, {imul, Integer, Binary}},
      {Op::UDiv, {udiv, Integer, Binary}},
      {Op::SDiv, {idiv, Integer, Binary}},
      {Op::UMod, {umod, Integer, Binary}},
      {Op::SRem, {irem, Integer, Binary}},
      {Op::SMod, {imod, Integer, Binary}},
      {Op::Not, {inot, Integer, Unary}},
      {Op::BitwiseAnd, {iand, Integer, Binary}},
      {Op::BitwiseOr, {ior, Integer, Binary}},
      {Op::BitwiseXor, {ixor, Integer, Binary}},
      {Op::BitReverse, {bitfield_reverse, Integer, Unary}},
      {Op::IEqual, {ieq, Integer, Comparison}},
      {Op::INotEqual, {ine, Integer, Comparison}},
      {Op::ULessThan, {ult, Integer, Comparison}},
      {Op::SLessThan, {ilt, Integer, Comparison}},
      {Op::UGreaterThan, {ult, Integer, Swapped}},
      {Op::SGreaterThan, {ilt, Integer, Swapped}},
      {Op::ULessThanEqual, {uge, Integer, Swapped}},
      {Op::SLessThanEqual, {ige, Integer, Swapped}},
      {Op::UGreaterThanEqual, {uge, Integer, Comparison}},
      {Op::SGreaterThanEqual, {ige, Integer, Comparison}},
      {Op::LogicalNot, {inot, Bool, Unary}},
      {Op::LogicalAnd, {iand, Bool, Binary}},
      {Op::LogicalOr, {ior, Bool, Binary}},
      {Op::LogicalEqual, {ieq, Bool, Comparison}},
      {Op::LogicalNotEqual, {ine, Bool, Comparison}},
  };
  std::array<SimpleAlu, static_cast<size_t>(Op::BitReverse) + 1> table{};
  for (auto [op, alu] : kRows)
    table[static_cast<size_t>(op)] = alu;
  return table;
}();

constexpr SimpleAlu simpleAlu(Op op) {
  auto index = static_cast<size_t>(op);
  return index < kSimpleAlu.size() ? kSimpleAlu[index] : SimpleAlu();
}

} // namespace spirnir::translator
