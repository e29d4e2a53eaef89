// Dot products whose result is wider than their vectors' components.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

/// The kinds say how the two vectors are read.
void translateIntegerDot(Context &ctx, Instruction inst, ScalarKind first, ScalarKind second,
                         bool accumulates);
void translateMixedDot(Context &ctx, Instruction inst, unsigned components);

inline constexpr HandlerRow kDotProductHandlers[] = {
    {Op::SDot, checked<translateIntegerDot, ScalarKind::Int, ScalarKind::Int, false>},
    {Op::UDot, checked<translateIntegerDot, ScalarKind::Uint, ScalarKind::Uint, false>},
    {Op::SUDot, checked<translateIntegerDot, ScalarKind::Int, ScalarKind::Uint, false>},
    {Op::SDotAccSat, checked<translateIntegerDot, ScalarKind::Int, ScalarKind::Int, true>},
    {Op::UDotAccSat, checked<translateIntegerDot, ScalarKind::Uint, ScalarKind::Uint, true>},
    {Op::SUDotAccSat, checked<translateIntegerDot, ScalarKind::Int, ScalarKind::Uint, true>},
    {Op::FDot2MixAcc32VALVE, checked<translateMixedDot, 2U>},
    {Op::FDot2MixAcc16VALVE, checked<translateMixedDot, 2U>},
    {Op::FDot4MixAcc32VALVE, checked<translateMixedDot, 4U>},
};

} // namespace spirnir::translator
