// Hands each instruction of a block to its handler. Control flow is in flow/Structurizer.h.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Those between the block's label and its terminator.
void translateInstructions(Context &ctx, const BlockInfo &block);
/// A terminator that ends the invocation. What its handler builds is checked with the halt after
/// it.
void translateHalt(Context &ctx, Instruction inst);

} // namespace spirnir::translator
