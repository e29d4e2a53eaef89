// Instructions that speak to the optimizer.
#pragma once

#include "translate/Handler.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

void translateAssume(Context &ctx, Instruction inst);
Instr *expectedLane(const Lane &lane);
void translateFreeze(Context &ctx, Instruction inst);

inline constexpr HandlerRow kHintHandlers[] = {
    {Op::AssumeTrueKHR, translateAssume},
    {Op::ExpectKHR, componentwise<expectedLane>},
    {Op::FreezeKHR, checked<translateFreeze>},
};

} // namespace spirnir::translator
