// The instructions that only kernels have.
#pragma once

#include "translate/Handler.h"
#include "translate/ops/kernel/KernelPointers.h"
#include "translate/ops/kernel/WorkGroups.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

/// OpIsFinite and the other tests of floats.
Instr *classifiedLane(const Lane &lane);

/// Their handlers take the model of a kernel for granted.
template <Handler Translate> void inKernel(Context &ctx, Instruction inst) {
  if (!ctx.isKernel())
    fail("only a kernel may have this instruction");
  checked<Translate>(ctx, inst);
}

inline constexpr HandlerRow kKernelHandlers[] = {
    {Op::PtrCastToGeneric, inKernel<translateCastToGeneric>},
    {Op::GenericCastToPtr, inKernel<translateCastFromGeneric>},
    {Op::GenericCastToPtrExplicit, inKernel<translateCastFromGeneric>},
    {Op::GenericPtrMemSemantics, inKernel<translateGenericSemantics>},
    {Op::SizeOf, inKernel<translateSizeOf>},
    {Op::LifetimeStart, inKernel<translateLifetime>},
    {Op::LifetimeStop, inKernel<translateLifetime>},
    {Op::GroupAsyncCopy, inKernel<translateAsyncCopy>},
    {Op::GroupWaitEvents, inKernel<translateWaitEvents>},
    {Op::IsFinite, inKernel<componentwise<classifiedLane>>},
    {Op::IsNormal, inKernel<componentwise<classifiedLane>>},
    {Op::SignBitSet, inKernel<componentwise<classifiedLane>>},
    {Op::LessOrGreater, inKernel<componentwise<classifiedLane>>},
    {Op::Ordered, inKernel<componentwise<classifiedLane>>},
    {Op::Unordered, inKernel<componentwise<classifiedLane>>},
};

} // namespace spirnir::translator
