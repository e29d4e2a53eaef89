// A kernel's pointers are addresses in every address space. One that is made generic stays the
// deref that it was, and is cast only where it goes through a phi, a call or memory.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// OpBitcast to or from a pointer.
void reinterpretPointer(Context &ctx, Instruction inst);
/// OpConvertPtrToU and OpConvertUToPtr.
void convertAddress(Context &ctx, Instruction inst);
void translateCastToGeneric(Context &ctx, Instruction inst);
/// OpGenericCastToPtr and OpGenericCastToPtrExplicit.
void translateCastFromGeneric(Context &ctx, Instruction inst);
void translateGenericSemantics(Context &ctx, Instruction inst);
void translateSizeOf(Context &ctx, Instruction inst);
void translateLifetime(Context &ctx, Instruction inst);

} // namespace spirnir::translator
