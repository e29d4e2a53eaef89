// The instructions that sample, query, read and write images.
#pragma once

#include "translate/ops/Intrinsics.h"

namespace spirnir::translator {

// Sampling.cpp

/// What the opcode of a sampling instruction says besides its op.
inline constexpr unsigned kSampleProjective = 1, kSampleCompare = 2, kSampleSparse = 4;

void translateSampledImage(Context &ctx, Instruction inst);
void translateImageOfSampledImage(Context &ctx, Instruction inst);
/// Image operands refine Tex to Txb, Txl to Txd, and Txf to TxfMs.
void translateSampling(Context &ctx, Instruction inst, TexOp op, unsigned variant);
void translateImageQuery(Context &ctx, Instruction inst, TexOp op);

// StorageImages.cpp

void translateImageRead(Context &ctx, Instruction inst, bool sparse);
void translateImageWrite(Context &ctx, Instruction inst);
void translateTexelPointer(Context &ctx, Instruction inst);
void translateTileRead(Context &ctx, Instruction inst, Intrinsic op);

inline constexpr HandlerRow kImageHandlers[] = {
    {Op::SampledImage, translateSampledImage},
    {Op::Image, translateImageOfSampledImage},
    {Op::ImageSampleImplicitLod, checked<translateSampling, TexOp::Tex, 0U>},
    {Op::ImageSampleExplicitLod, checked<translateSampling, TexOp::Txl, 0U>},
    {Op::ImageSampleDrefImplicitLod, checked<translateSampling, TexOp::Tex, kSampleCompare>},
    {Op::ImageSampleDrefExplicitLod, checked<translateSampling, TexOp::Txl, kSampleCompare>},
    {Op::ImageSampleProjImplicitLod, checked<translateSampling, TexOp::Tex, kSampleProjective>},
    {Op::ImageSampleProjExplicitLod, checked<translateSampling, TexOp::Txl, kSampleProjective>},
    {Op::ImageSampleProjDrefImplicitLod,
     checked<translateSampling, TexOp::Tex, kSampleProjective | kSampleCompare>},
    {Op::ImageSampleProjDrefExplicitLod,
     checked<translateSampling, TexOp::Txl, kSampleProjective | kSampleCompare>},
    {Op::ImageFetch, checked<translateSampling, TexOp::Txf, 0U>},
    {Op::ImageGather, checked<translateSampling, TexOp::Tg4, 0U>},
    {Op::ImageDrefGather, checked<translateSampling, TexOp::Tg4, kSampleCompare>},
    {Op::ImageSparseSampleImplicitLod, checked<translateSampling, TexOp::Tex, kSampleSparse>},
    {Op::ImageSparseSampleExplicitLod, checked<translateSampling, TexOp::Txl, kSampleSparse>},
    {Op::ImageSparseSampleDrefImplicitLod,
     checked<translateSampling, TexOp::Tex, kSampleSparse | kSampleCompare>},
    {Op::ImageSparseSampleDrefExplicitLod,
     checked<translateSampling, TexOp::Txl, kSampleSparse | kSampleCompare>},
    {Op::ImageSparseFetch, checked<translateSampling, TexOp::Txf, kSampleSparse>},
    {Op::ImageSparseGather, checked<translateSampling, TexOp::Tg4, kSampleSparse>},
    {Op::ImageSparseDrefGather,
     checked<translateSampling, TexOp::Tg4, kSampleSparse | kSampleCompare>},
    {Op::FragmentFetchAMD, checked<translateSampling, TexOp::FragmentFetch, 0U>},
    {Op::FragmentMaskFetchAMD, checked<translateImageQuery, TexOp::FragmentMaskFetch>},
    {Op::ImageQuerySize, checked<translateImageQuery, TexOp::Txs>},
    {Op::ImageQuerySizeLod, checked<translateImageQuery, TexOp::Txs>},
    {Op::ImageQueryLod, checked<translateImageQuery, TexOp::Lod>},
    {Op::ImageQueryLevels, checked<translateImageQuery, TexOp::QueryLevels>},
    {Op::ImageQuerySamples, checked<translateImageQuery, TexOp::TextureSamples>},
    {Op::ImageQueryFormat, checked<translatePlain, Intrinsic::image_deref_format>},
    {Op::ImageQueryOrder, checked<translatePlain, Intrinsic::image_deref_order>},
    {Op::ImageRead, checked<translateImageRead, false>},
    {Op::ImageSparseRead, checked<translateImageRead, true>},
    {Op::ImageWrite, checked<translateImageWrite>},
    {Op::ImageTexelPointer, checked<translateTexelPointer>},
    {Op::UntypedImageTexelPointerEXT, checked<translateTexelPointer>},
    {Op::ColorAttachmentReadEXT, checked<translateTileRead, Intrinsic::load_tile_color>},
    {Op::DepthAttachmentReadEXT, checked<translateTileRead, Intrinsic::load_tile_depth>},
    {Op::StencilAttachmentReadEXT, checked<translateTileRead, Intrinsic::load_tile_stencil>},
};

} // namespace spirnir::translator
