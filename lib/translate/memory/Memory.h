// The instructions that follow pointers, read and write through them, and order those accesses.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

// AccessChains.cpp
void translateAccessChain(Context &ctx, Instruction inst);
/// OpPtrAccessChain and the untyped chains.
void translatePointerChain(Context &ctx, Instruction inst);
void translateArrayLength(Context &ctx, Instruction inst);
void translatePointerComparison(Context &ctx, Instruction inst);

// Memory.cpp
void translateLoad(Context &ctx, Instruction inst);
void translateStore(Context &ctx, Instruction inst);

// Copies.cpp
void translateCopyMemory(Context &ctx, Instruction inst);
void translateCopyMemorySized(Context &ctx, Instruction inst);

// MemoryModel.cpp
void translateAtomicUpdate(Context &ctx, Instruction inst, AtomicOp op);
void translateAtomicLoad(Context &ctx, Instruction inst);
void translateAtomicStore(Context &ctx, Instruction inst);
void translateCompareExchange(Context &ctx, Instruction inst);
void translateAtomicFlag(Context &ctx, Instruction inst);
void translateControlBarrier(Context &ctx, Instruction inst);
void translateMemoryBarrier(Context &ctx, Instruction inst);

inline constexpr HandlerRow kMemoryHandlers[] = {
    {Op::Load, translateLoad},
    {Op::Store, translateStore},
    {Op::CopyMemory, translateCopyMemory},
    {Op::CopyMemorySized, translateCopyMemorySized},
    {Op::AccessChain, translateAccessChain},
    {Op::InBoundsAccessChain, translateAccessChain},
    {Op::PtrAccessChain, translatePointerChain},
    {Op::InBoundsPtrAccessChain, translatePointerChain},
    {Op::UntypedAccessChainKHR, translatePointerChain},
    {Op::UntypedInBoundsAccessChainKHR, translatePointerChain},
    {Op::UntypedPtrAccessChainKHR, translatePointerChain},
    {Op::UntypedInBoundsPtrAccessChainKHR, translatePointerChain},
    {Op::ArrayLength, translateArrayLength},
    {Op::UntypedArrayLengthKHR, translateArrayLength},
    {Op::PtrEqual, translatePointerComparison},
    {Op::PtrNotEqual, translatePointerComparison},
    {Op::PtrDiff, translatePointerComparison},

#define SPIRNIR_ATOMIC(op, opcode) {Op::opcode, checked<translateAtomicUpdate, AtomicOp::op>},
#include "spirv/Opcodes.def"
    {Op::AtomicISub, checked<translateAtomicUpdate, AtomicOp::IAdd>},
    {Op::AtomicIIncrement, checked<translateAtomicUpdate, AtomicOp::IAdd>},
    {Op::AtomicIDecrement, checked<translateAtomicUpdate, AtomicOp::IAdd>},
    {Op::AtomicLoad, checked<translateAtomicLoad>},
    {Op::AtomicStore, checked<translateAtomicStore>},
    {Op::AtomicCompareExchange, checked<translateCompareExchange>},
    {Op::AtomicCompareExchangeWeak, checked<translateCompareExchange>},
    {Op::AtomicFlagTestAndSet, checked<translateAtomicFlag>},
    {Op::AtomicFlagClear, checked<translateAtomicFlag>},
    {Op::ControlBarrier, checked<translateControlBarrier>},
    {Op::MemoryBarrier, checked<translateMemoryBarrier>},
};

} // namespace spirnir::translator
