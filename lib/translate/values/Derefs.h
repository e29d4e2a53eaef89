// The derefs that pointer values stand for. The quick ones are inlined, as Values' operands are.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

[[gnu::always_inline]] inline DerefInstr *elementOf(Context &ctx, DerefInstr *array, Instr *index) {
  DerefInstr *element = ctx.builder.derefArray(array, index);
  if (index->flags().has(InstrFlag::NonUniform)) [[unlikely]]
    element->setFlags(element->flags() | InstrFlag::NonUniform);
  return element;
}

/// The deref for a pointer, with its component put back. Fails for a whole I/O block.
inline DerefInstr *toDeref(Context &ctx, const Pointer &pointer) {
  if (pointer.block)
    fail("a pointer to a whole input or output block can only be loaded, stored or indexed");
  if (!pointer.index)
    return pointer.deref;
  if (!pointer.deref->type()->is(TypeKind::Vector))
    fail("a pointer to an element of a cooperative matrix can only be loaded or stored");
  return elementOf(ctx, pointer.deref, pointer.index);
}

/// Of a pointer that is just a deref; else null.
[[gnu::always_inline]] inline DerefInstr *plainDeref(Context &ctx, const Value &pointer) {
  if (pointer.part.isInstr())
    return cast<DerefInstr>(pointer.part.instr());
  auto *variable = pointer.part.as<VariableNode>();
  return variable ? ctx.prologue.derefOf(*variable) : nullptr;
}

} // namespace spirnir::translator
