// Instructions that speak to the optimizer.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

void translateAssume(Context &ctx, Instruction inst);
void translateExpect(Context &ctx, Instruction inst);
void translateFreeze(Context &ctx, Instruction inst);

inline constexpr HandlerRow kHintHandlers[] = {
    {Op::AssumeTrueKHR, translateAssume},
    {Op::ExpectKHR, translateExpect},
    {Op::FreezeKHR, checked<translateFreeze>},
};

} // namespace spirnir::translator
