// The vendors' instructions on sampled images, which are intrinsics and no texture instructions.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

/// An instruction whose operands are the intrinsic's sources, a sampled image for two of them.
void translateFilter(Context &ctx, Instruction inst, Intrinsic op, BlockMatch match);
void translateFootprint(Context &ctx, Instruction inst);

template <Intrinsic Which, BlockMatch Match = BlockMatch::Ssd>
constexpr Handler kFilter = checked<translateFilter, Which, Match>;

inline constexpr HandlerRow kFilterHandlers[] = {
    {Op::ImageSampleFootprintNV, checked<translateFootprint>},
    {Op::ImageSampleWeightedQCOM, kFilter<Intrinsic::sample_weighted>},
    {Op::ImageBoxFilterQCOM, kFilter<Intrinsic::sample_box_filter>},
#define SPIRNIR_BLOCK_MATCH(match, opcode)                                                         \
  {Op::opcode, kFilter<Intrinsic::block_match, BlockMatch::match>},
#include "spirv/Opcodes.def"
};

} // namespace spirnir::translator
