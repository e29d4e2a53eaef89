// Operands that must be constants, and become part of a type or an attribute.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// A scalar constant that fits 32 bits.
uint32_t constantOperand(Context &ctx, Instruction inst, uint32_t operand);
/// The scope that a constant stands for.
Scope readScope(Context &ctx, uint32_t id);

} // namespace spirnir::translator
