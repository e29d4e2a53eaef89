// Following pointers, and reading and writing through them.
#pragma once

#include "translate/values/Derefs.h"

namespace spirnir::translator {

/// The memory operands of a load, a store or a copy.
struct MemoryAccess {
  uint32_t alignment = 0;
  Flags<Access> access;
  Scope scope = Scope::None;
  uint8_t padding = 0; ///< Lets it travel in a register.
};

/// Reads them from `operand` on, if they are there, and moves `operand` past them.
MemoryAccess readMemoryAccess(Context &ctx, Instruction inst, uint32_t &operand);

Pointer pointerOperand(Context &ctx, Instruction inst, uint32_t operand);
/// As used for a value of the given type: an untyped pointer is cast to it.
Pointer pointerOperand(Context &ctx, Instruction inst, uint32_t operand, const SpvType &pointee);
/// Those that decorate the instruction's result, which is the given pointer or handle.
Flags<Access> ownQualifiers(Context &ctx, Instruction inst, Instr *pointer);
void definePointer(Context &ctx, Instruction inst, const Pointer &pointer);

/// A pointer, a handle or a stored value.
DerefInstr *derefOperand(Context &ctx, Instruction inst, uint32_t operand);
/// The pointer's qualifiers, and NonUniform if its deref has it.
Flags<Access> accessOf(const Pointer &pointer);
/// To a member, or to the element with a constant index.
Pointer step(Context &ctx, Pointer from, uint32_t index);

Part load(Context &ctx, const Pointer &from, const SpvType &type, MemoryAccess access = {});
void store(Context &ctx, const Pointer &to, Part value, const SpvType &type,
           MemoryAccess access = {});
/// A variable of its own for a stored value, which must not change when its source does.
DerefInstr *copyStored(Context &ctx, DerefInstr *from, Flags<Access> access = {});

} // namespace spirnir::translator
