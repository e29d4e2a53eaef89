// One stage's side of an interface, as the accesses of its 32-bit words. That is how stages match,
// however each groups the words into variables. Built-ins are left out.
#pragma once

#include "analysis/Components.h"
#include "analysis/info/Varyings.h"
#include "analysis/memory/VariableAccesses.h"
#include "spirnir/Builder.h"

#include <vector>

namespace spirnir {

/// A component of a location. A 16-bit scalar takes one, and a 64-bit scalar two.
struct VaryingWord {
  bool patch = false;
  uint64_t index = 0; ///< Four to a location.

  /// Where a component of a scalar or vector starts.
  static VaryingWord of(const Varying &leaf, unsigned component) {
    return {leaf.io.flags.has(IoFlag::Patch),
            uint64_t{leaf.io.location} * 4 + leaf.io.component + component * wordsEach(leaf)};
  }
  static unsigned wordsEach(const Varying &leaf) { return leaf.type->bitSize() == 64 ? 2 : 1; }

  VaryingWord operator+(unsigned words) const { return {patch, index + words}; }
  VaryingWord slot() const { return {patch, index & ~uint64_t{3}}; }
  auto operator<=>(const VaryingWord &) const = default;
};

/// A load, store or interpolation of one known scalar or vector.
struct VaryingAccess {
  IntrinsicInstr *instr = nullptr;
  Function *function = nullptr;
  Varying leaf;
  const DerefInstr *vertex = nullptr; ///< The step that picks a vertex or primitive, if any.
  uint32_t mask = 0;                  ///< The components of the leaf that it stores or needs.
  bool relaxed = false;

  bool isStore() const { return !instr->hasResult(); }
  /// What a store gives a component of the leaf.
  AluSrc stored(unsigned component) const {
    return originOf(channel(instr->src(1), isComponent(*instr->deref()) ? 0 : component));
  }
  /// Hands the uses of a load to what is built from the components in its mask, and erases it.
  void replace(Builder &builder, std::span<AluSrc, 4> components) const;
};

class InterfaceSide {
public:
  struct Entry {
    Variable *variable = nullptr;
    std::vector<VaryingAccess> accesses;
    std::vector<VaryingWord> words;
    bool isKnown = true; ///< Those accesses are all that can reach it.
  };

  /// The mode is shader_in or shader_out.
  InterfaceSide(Shader &shader, Mode mode);

  Shader &shader;
  std::vector<Entry> entries;

  /// Once its accesses are gone.
  void remove(const Entry &entry);

private:
  std::optional<VaryingAccess> resolve(Variable *variable, VariableAccesses::Entry access);

  Scratch<> scratch_;
  VaryingLayout layout_;
  VariableAccesses accesses_;
};

/// The steps of linkShaders() on two stages that match. Each returns whether it changed them.
bool removeUnreadVaryings(Shader &producer, Shader &consumer);
bool carryConstants(Shader &producer, Shader &consumer);
bool packVaryings(Shader &producer, Shader &consumer);

/// The locations that the outputs take.
uint32_t countSlots(const InterfaceSide &side);

} // namespace spirnir
