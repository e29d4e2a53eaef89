// Building composites and taking them apart. For anything but vectors this makes no instruction.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

void translateUndef(Context &ctx, Instruction inst);
void translateCompositeConstruct(Context &ctx, Instruction inst);
void translateReplicate(Context &ctx, Instruction inst);
void translateCompositeExtract(Context &ctx, Instruction inst);
void translateCompositeInsert(Context &ctx, Instruction inst);
void translateVectorShuffle(Context &ctx, Instruction inst);
void translateExtractDynamic(Context &ctx, Instruction inst);
void translateInsertDynamic(Context &ctx, Instruction inst);
void translateCopyObject(Context &ctx, Instruction inst);

inline constexpr HandlerRow kCompositeHandlers[] = {
    {Op::Undef, translateUndef},
    {Op::PoisonKHR, translateUndef},
    {Op::CompositeConstruct, translateCompositeConstruct},
    {Op::CompositeConstructReplicateEXT, translateReplicate},
    {Op::CompositeExtract, translateCompositeExtract},
    {Op::CompositeInsert, translateCompositeInsert},
    {Op::VectorShuffle, translateVectorShuffle},
    {Op::VectorExtractDynamic, translateExtractDynamic},
    {Op::VectorInsertDynamic, translateInsertDynamic},
    {Op::CopyObject, translateCopyObject},
    {Op::CopyLogical, translateCopyObject},
};

} // namespace spirnir::translator
