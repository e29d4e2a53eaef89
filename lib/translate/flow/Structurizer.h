#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Translates a function's reachable blocks into the builder's function, as a tree of ifs and
/// loops.
void translateBody(Context &ctx, const FunctionInfo &function);

} // namespace spirnir::translator
