// SPV_NV_cooperative_vector. Its vectors are values like those of any other length, which go
// through a local array only where one of these instructions takes or gives them.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

void translateVectorLoad(Context &ctx, Instruction inst);
void translateVectorStore(Context &ctx, Instruction inst);
void translateVectorProduct(Context &ctx, Instruction inst, Intrinsic op);
void translateVectorAccumulate(Context &ctx, Instruction inst);
void translateOuterAccumulate(Context &ctx, Instruction inst);

inline constexpr HandlerRow kCooperativeVectorHandlers[] = {
    {Op::CooperativeVectorLoadNV, checked<translateVectorLoad>},
    {Op::CooperativeVectorStoreNV, checked<translateVectorStore>},
    {Op::CooperativeVectorMatrixMulNV, checked<translateVectorProduct, Intrinsic::cvec_matmul>},
    {Op::CooperativeVectorMatrixMulAddNV,
     checked<translateVectorProduct, Intrinsic::cvec_matmul_add>},
    {Op::CooperativeVectorReduceSumAccumulateNV, checked<translateVectorAccumulate>},
    {Op::CooperativeVectorOuterProductAccumulateNV, checked<translateOuterAccumulate>},
};

} // namespace spirnir::translator
