// Conversions between numbers, and reinterpretations of bits and addresses.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

/// The kinds say how the opcode reads its operand and its result.
void translateConversion(Context &ctx, Instruction inst, ScalarKind from, ScalarKind to);
void translateBitcast(Context &ctx, Instruction inst);
void translateAddressConversion(Context &ctx, Instruction inst);

inline constexpr HandlerRow kConversionHandlers[] = {
    {Op::ConvertFToU, with<translateConversion, ScalarKind::Float, ScalarKind::Uint>},
    {Op::ConvertFToS, with<translateConversion, ScalarKind::Float, ScalarKind::Int>},
    {Op::ConvertSToF, with<translateConversion, ScalarKind::Int, ScalarKind::Float>},
    {Op::ConvertUToF, with<translateConversion, ScalarKind::Uint, ScalarKind::Float>},
    {Op::UConvert, with<translateConversion, ScalarKind::Uint, ScalarKind::Uint>},
    {Op::SConvert, with<translateConversion, ScalarKind::Int, ScalarKind::Int>},
    {Op::FConvert, with<translateConversion, ScalarKind::Float, ScalarKind::Float>},
    {Op::SatConvertSToU, with<translateConversion, ScalarKind::Int, ScalarKind::Uint>},
    {Op::SatConvertUToS, with<translateConversion, ScalarKind::Uint, ScalarKind::Int>},
    {Op::Bitcast, translateBitcast},
    {Op::ConvertPtrToU, translateAddressConversion},
    {Op::ConvertUToPtr, translateAddressConversion},
};

} // namespace spirnir::translator
