// Cooperative matrices, and the tensor layouts and views that address them. Such a value is a local
// variable that is written once: by the intrinsic whose first source it is.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

inline bool isCooperativeMatrix(const SpvType &type) {
  return type.is(SpvType::Kind::Stored) && type.simple()->is(TypeKind::CooperativeMatrix);
}
inline bool hasCooperativeResult(Context &ctx, Instruction inst) {
  return isCooperativeMatrix(ctx.types.result(inst));
}
/// The ID of the function that an instruction calls; 0 if it calls none.
uint32_t callbackOf(Context &ctx, Instruction inst);

// Ordinary instructions, where their result is a cooperative matrix.
void translateElementArithmetic(Context &ctx, Instruction inst);
void scaleElements(Context &ctx, Instruction inst);
void convertElements(Context &ctx, Instruction inst, ScalarKind from, ScalarKind to);
void bitcastElements(Context &ctx, Instruction inst);

void translateStridedLoad(Context &ctx, Instruction inst);
void translateStridedStore(Context &ctx, Instruction inst);
void translateTensorLoad(Context &ctx, Instruction inst);
void translateTensorStore(Context &ctx, Instruction inst);
void translateMulAdd(Context &ctx, Instruction inst);
void translateLength(Context &ctx, Instruction inst);
/// The instructions of SPV_NV_cooperative_matrix2 that make one matrix from another.
void translateMatrixTransform(Context &ctx, Instruction inst);
void translateTensorCreate(Context &ctx, Instruction inst);
/// With `perDimension` numbers for each dimension, or with 0 as many as the intrinsic takes.
void translateTensorUpdate(Context &ctx, Instruction inst, Intrinsic op, unsigned perDimension);

inline constexpr HandlerRow kCooperativeHandlers[] = {
    {Op::CooperativeMatrixLoadKHR, checked<translateStridedLoad>},
    {Op::CooperativeMatrixStoreKHR, checked<translateStridedStore>},
    {Op::CooperativeMatrixMulAddKHR, checked<translateMulAdd>},
    {Op::CooperativeMatrixLengthKHR, checked<translateLength>},
    {Op::CooperativeMatrixLoadNV, checked<translateStridedLoad>},
    {Op::CooperativeMatrixStoreNV, checked<translateStridedStore>},
    {Op::CooperativeMatrixMulAddNV, checked<translateMulAdd>},
    {Op::CooperativeMatrixLengthNV, checked<translateLength>},
    {Op::CooperativeMatrixConvertNV, checked<translateMatrixTransform>},
    {Op::CooperativeMatrixTransposeNV, checked<translateMatrixTransform>},
    {Op::CooperativeMatrixReduceNV, checked<translateMatrixTransform>},
    {Op::CooperativeMatrixPerElementOpNV, checked<translateMatrixTransform>},
    {Op::CooperativeMatrixLoadTensorNV, checked<translateTensorLoad>},
    {Op::CooperativeMatrixStoreTensorNV, checked<translateTensorStore>},
    {Op::CreateTensorLayoutNV, checked<translateTensorCreate>},
    {Op::CreateTensorViewNV, checked<translateTensorCreate>},
    {Op::TensorLayoutSetDimensionNV,
     checked<translateTensorUpdate, Intrinsic::tensor_set_dimensions, 1U>},
    {Op::TensorViewSetDimensionNV,
     checked<translateTensorUpdate, Intrinsic::tensor_set_dimensions, 1U>},
    {Op::TensorLayoutSetStrideNV,
     checked<translateTensorUpdate, Intrinsic::tensor_set_strides, 1U>},
    {Op::TensorViewSetStrideNV, checked<translateTensorUpdate, Intrinsic::tensor_set_strides, 1U>},
    {Op::TensorLayoutSetBlockSizeNV,
     checked<translateTensorUpdate, Intrinsic::tensor_set_block_size, 1U>},
    {Op::TensorLayoutSliceNV, checked<translateTensorUpdate, Intrinsic::tensor_slice, 2U>},
    {Op::TensorLayoutSetClampValueNV,
     checked<translateTensorUpdate, Intrinsic::tensor_set_clamp_value, 0U>},
    {Op::TensorViewSetClipNV, checked<translateTensorUpdate, Intrinsic::tensor_set_clip, 0U>},
};

} // namespace spirnir::translator
