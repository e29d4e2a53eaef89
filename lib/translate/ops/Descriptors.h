// Pointers into buffers that no access chain gives. Each starts a new chain at a cast.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

void translateBufferPointer(Context &ctx, Instruction inst);
void translateRawAccessChain(Context &ctx, Instruction inst);

inline constexpr HandlerRow kDescriptorHandlers[] = {
    {Op::BufferPointerEXT, checked<translateBufferPointer>},
    {Op::RawAccessChainNV, checked<translateRawAccessChain>},
};

} // namespace spirnir::translator
