#include "passes/link/InterfaceSide.h"
#include "analysis/Components.h"
#include "ir/BuiltIns.h"
#include "passes/lower/Rewrite.h"

#include <bit>
#include <set>

namespace spirnir {

void VaryingAccess::replace(Builder &builder, std::span<AluSrc, 4> components) const {
  if (mask == 0)
    return instr->erase();
  unsigned count = leaf.type->numComponents();
  for (unsigned i = 0; i < count; ++i)
    if (!(mask >> i & 1))
      components[i] = components[std::countr_zero(mask)];
  Instr *value = builder.vec(components.first(count));
  if (isComponent(*instr->deref()))
    value = builder.extractComponent(value, instr->deref()->arrayIndex());
  replaceInstr(instr, value);
}

InterfaceSide::InterfaceSide(Shader &shader, Mode mode)
    : shader(shader), scratch_(shader.limits().memoryBytes), layout_(shader, scratch_),
      accesses_(shader, mode, scratch_, isAccessOrInterpolation) {
  for (Variable *variable : shader.variables()) {
    if ((variable->mode() != mode && !isPassedThrough(*variable)) ||
        variable->io().builtIn != BuiltIn::None)
      continue;
    Entry &entry = entries.emplace_back();
    entry.variable = variable;
    entry.isKnown =
        !accesses_.escapes(variable) && !variable->initializer() && !isPassedThrough(*variable);
    for (const Varying &leaf : layout_.leaves(Varying::of(variable, shader.stage())))
      for (unsigned i = 0; i < leaf.type->numComponents() * VaryingWord::wordsEach(leaf); ++i)
        entry.words.push_back(VaryingWord::of(leaf, 0) + i);
    for (VariableAccesses::Entry access : accesses_.of(variable))
      if (std::optional<VaryingAccess> resolved = resolve(variable, access))
        entry.accesses.push_back(*resolved);
      else
        entry.isKnown = false;
  }
}

std::optional<VaryingAccess> InterfaceSide::resolve(Variable *variable,
                                                    VariableAccesses::Entry access) {
  VaryingAccess resolved{access.instr, access.function, Varying::of(variable, shader.stage())};
  resolved.relaxed = variable->relaxedPrecision();
  resolved.mask =
      resolved.isStore() ? access.instr->attr(Attr::WriteMask) : componentsRead(*access.instr);
  for (const DerefInstr *step : pathTo(access.instr->deref())) {
    std::optional<uint32_t> child = knownChild(*step);
    if (!resolved.vertex && variable->isArrayed(shader.stage())) {
      resolved.vertex = step;
    } else if (isComponent(*step) && (child || !resolved.isStore())) {
      resolved.mask = child ? 1U << *child : allComponents(resolved.leaf.type);
    } else if (child) {
      if (step->derefKind() == DerefKind::Struct)
        resolved.relaxed |= resolved.leaf.type->members()[*child].relaxedPrecision;
      resolved.leaf = layout_.child(resolved.leaf, *child);
    } else {
      return std::nullopt;
    }
  }
  return access.instr->access().has(Access::Volatile) ? std::nullopt : std::optional(resolved);
}

void InterfaceSide::remove(const Entry &entry) {
  accesses_.eraseUnusedDerefs(entry.variable);
  shader.variables().remove(entry.variable);
}

uint32_t countSlots(const InterfaceSide &side) {
  std::set<VaryingWord> slots;
  for (const InterfaceSide::Entry &entry : side.entries)
    for (VaryingWord word : entry.words)
      slots.insert(word.slot());
  return static_cast<uint32_t>(slots.size());
}

} // namespace spirnir
