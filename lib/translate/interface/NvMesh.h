// What SPV_NV_mesh_shader says differently from SPV_EXT_mesh_shader. Its counts and indices are
// outputs like any other.
#pragma once

#include "translate/Handler.h"
#include "translate/interface/VariableDecl.h"

namespace spirnir::translator {

/// Whether an input or output is the task payload.
bool isPerTask(Context &ctx, const VariableDecl &decl);
[[gnu::noinline]] Part declarePerTask(Context &ctx, const VariableDecl &decl);

void translatePackedIndices(Context &ctx, Instruction inst);

inline constexpr HandlerRow kNvMeshHandlers[] = {
    {Op::WritePackedPrimitiveIndices4x8NV, checked<translatePackedIndices>},
};

} // namespace spirnir::translator
