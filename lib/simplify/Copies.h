// Reading past what only copies a value.
#pragma once

#include "ir/OpTraits.h"
#include "spirnir/Builder.h"

namespace spirnir {

/// A mov or a vec.
inline bool isCopy(const Instr *instr) { return has(instr, AluTrait::Copy); }

/// What `count` components read, through `outer`, from a value that itself reads through `inner`.
inline Swizzle compose(Swizzle inner, Swizzle outer, unsigned count) {
  Swizzle both = Swizzle::splat(inner[outer[0]]);
  for (unsigned i = 1; i < count; ++i)
    both.set(i, inner[outer[i]]);
  return both;
}

/// A source of an ALU op, in the components that `outer` reads of that op.
inline AluSrc sourceThrough(const AluInstr &alu, unsigned position, AluSrc outer) {
  return {alu.src(position),
          compose(alu.use(position).swizzle(), outer.swizzle, outer.numComponents),
          outer.numComponents};
}

/// Whether all its components are the same one.
inline bool isSplat(AluSrc src) {
  return src.swizzle.matches(Swizzle::splat(src.swizzle[0]), src.numComponents);
}

/// These make one source that is a copy, or all such, read past copies. They return whether any
/// changed.
bool forwardSource(const AluInstr &alu, Use &use);
inline bool forwardSources(AluInstr &alu) {
  bool changed = false;
  for (Use &use : alu.srcs())
    if (isCopy(use.value()))
      changed |= forwardSource(alu, use);
  return changed;
}

/// The value that a mov or vec copies whole and in order, or null.
Instr *copiedValue(const AluInstr &alu);

/// Whether it is a cast that says nothing new about the deref that it casts.
inline bool isRedundantCast(const DerefInstr &deref) {
  const DerefInstr *parent = deref.derefKind() == DerefKind::Cast ? deref.parent() : nullptr;
  return parent && parent->type() == deref.type() && parent->mode() == deref.mode() &&
         (deref.alignment() == 0 ||
          (parent->derefKind() == DerefKind::Cast && parent->alignment() >= deref.alignment()));
}

} // namespace spirnir
