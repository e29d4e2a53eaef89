// Integer functions that are a few ALU ops. Their operands start at `first`.
#pragma once

#include "translate/ops/arithmetic/Arithmetic.h"

namespace spirnir::translator {

Instr *countZeros(const Lane &lane, uint32_t first, bool leading);
Instr *integerDistance(const Lane &lane, uint32_t first, AluOp max, AluOp min);
Instr *average(const Lane &lane, uint32_t first, AluOp shift, bool roundsUp);
Instr *multiplyByLowHalf(const Lane &lane, uint32_t first, AluOp extract);

/// SPV_INTEL_shader_integer_functions2.
inline constexpr HandlerRow kIntegerFunctionHandlers[] = {
    {Op::UCountLeadingZerosINTEL, componentwise<countZeros, 2U, true>},
    {Op::UCountTrailingZerosINTEL, componentwise<countZeros, 2U, false>},
    {Op::AbsISubINTEL, componentwise<integerDistance, 2U, AluOp::imax, AluOp::imin>},
    {Op::AbsUSubINTEL, componentwise<integerDistance, 2U, AluOp::umax, AluOp::umin>},
    {Op::IAddSatINTEL, componentwise<aluLane, AluOp::iadd_sat, 2U>},
    {Op::UAddSatINTEL, componentwise<aluLane, AluOp::uadd_sat, 2U>},
    {Op::ISubSatINTEL, componentwise<aluLane, AluOp::isub_sat, 2U>},
    {Op::USubSatINTEL, componentwise<aluLane, AluOp::usub_sat, 2U>},
    {Op::IAverageINTEL, componentwise<average, 2U, AluOp::ishr, false>},
    {Op::UAverageINTEL, componentwise<average, 2U, AluOp::ushr, false>},
    {Op::IAverageRoundedINTEL, componentwise<average, 2U, AluOp::ishr, true>},
    {Op::UAverageRoundedINTEL, componentwise<average, 2U, AluOp::ushr, true>},
    {Op::IMul32x16INTEL, checked<componentwise<multiplyByLowHalf, 2U, AluOp::ibitfield_extract>>},
    {Op::UMul32x16INTEL, checked<componentwise<multiplyByLowHalf, 2U, AluOp::ubitfield_extract>>},
};

} // namespace spirnir::translator
