// Questions about single components of values.
#pragma once

#include "ir/OpTraits.h"
#include "spirnir/Builder.h"

#include <optional>

namespace spirnir {

/// The first component of the source, before the movs and vecs that copied it. It looks only a few
/// steps back, since copy propagation leaves no longer chains.
inline AluSrc originOf(AluSrc src) {
  src = src[0];
  for (unsigned steps = 0; steps < 8 && has(src.value, AluTrait::Copy); ++steps) {
    const auto *copy = cast<AluInstr>(src.value);
    src = copy->op() == AluOp::mov ? AluSrc::of(copy, 0)[src.swizzle[0]]
                                   : AluSrc::of(copy, src.swizzle[0])[0];
  }
  return src;
}

/// The bits of the first component, if it is a constant.
inline std::optional<uint64_t> constantOf(AluSrc src) {
  src = originOf(src);
  const auto *known = dyn_cast<LoadConstInstr>(src.value);
  return known ? std::optional(known->value(src.swizzle[0])) : std::nullopt;
}

inline bool isSameComponent(AluSrc a, AluSrc b) {
  a = originOf(a);
  b = originOf(b);
  return a.value == b.value && a.swizzle[0] == b.swizzle[0];
}

/// A bit for each component that an ALU op reads through one of its sources.
inline uint32_t componentsRead(const AluInstr &alu, const Use &use) {
  uint32_t mask = 0;
  for (unsigned i = 0; i < alu.srcComponents(use.position()); ++i)
    mask |= 1U << use.swizzle()[i];
  return mask;
}

/// A bit for each component that something reads.
inline uint32_t componentsRead(const Instr &value) {
  uint32_t all = (1U << value.numComponents()) - 1, mask = 0;
  for (const Use *use = value.firstUse(); use && mask != all; use = use->next()) {
    const auto *alu = dyn_cast<AluInstr>(use->user());
    if (!alu)
      return all;
    mask |= componentsRead(*alu, *use);
  }
  return mask;
}

} // namespace spirnir
