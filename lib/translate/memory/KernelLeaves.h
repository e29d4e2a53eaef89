// The values of a kernel that take fewer bytes in memory than in the IR: 32-bit pointers, and
// integers of odd widths.
#pragma once

#include "translate/memory/Pointers.h"

namespace spirnir::translator {

inline bool differsInMemory(Context &ctx, const SpvType &leaf) {
  return leaf.shape.oddWidth ||
         (leaf.is(SpvType::Kind::Pointer) && ctx.shader.memoryModel() == MemoryModel::OpenCl32);
}
Instr *loadNarrowLeaf(Context &ctx, const Pointer &from, const SpvType &type, MemoryAccess memory);
void storeNarrowLeaf(Context &ctx, const Pointer &to, Instr *value, const SpvType &type,
                     MemoryAccess memory);

} // namespace spirnir::translator
