// The types whose values are no numbers: descriptors, ray objects, cooperative matrices and
// tensors.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

void declareImage(Context &ctx, Instruction inst);
void declareSampledImage(Context &ctx, Instruction inst);
void declareBuffer(Context &ctx, Instruction inst);
void declareCooperativeMatrix(Context &ctx, Instruction inst);
void declareTensor(Context &ctx, Instruction inst, TypeKind kind);
/// A type with no operands.
void declareOpaque(Context &ctx, Instruction inst, SpvType::Kind kind, TypeKind irKind);

inline constexpr HandlerRow kOpaqueTypeHandlers[] = {
    {Op::TypeImage, declareImage},
    {Op::TypeSampledImage, declareSampledImage},
    {Op::TypeSampler, with<declareOpaque, SpvType::Kind::Handle, TypeKind::Sampler>},
    {Op::TypeAccelerationStructureKHR,
     with<declareOpaque, SpvType::Kind::Handle, TypeKind::AccelerationStructure>},
    {Op::TypeBufferEXT, declareBuffer},
    {Op::TypeRayQueryKHR, with<declareOpaque, SpvType::Kind::Object, TypeKind::RayQuery>},
    {Op::TypeHitObjectNV, with<declareOpaque, SpvType::Kind::Object, TypeKind::HitObject>},
    {Op::TypeHitObjectEXT, with<declareOpaque, SpvType::Kind::Object, TypeKind::HitObject>},
    {Op::TypeCooperativeMatrixKHR, declareCooperativeMatrix},
    {Op::TypeCooperativeMatrixNV, declareCooperativeMatrix},
    {Op::TypeTensorLayoutNV, with<declareTensor, TypeKind::TensorLayout>},
    {Op::TypeTensorViewNV, with<declareTensor, TypeKind::TensorView>},
};

} // namespace spirnir::translator
