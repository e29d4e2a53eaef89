// Where each part of an input or output lies: its slot, its components, its qualifiers and its
// place in transform feedback. Lowering, shader info and linking all go by this.
#pragma once

#include "ir/MemoryLayout.h"
#include "ir/OpenGl.h"

namespace spirnir {

/// An input or output, or a part of one, for one vertex or primitive.
struct Varying {
  const Variable *variable = nullptr;
  const Type *type = nullptr;
  /// What the variable and the members on the way say, with the location and transform feedback
  /// offset of this part. In a built-in, the location counts array elements.
  InterfaceInfo io;
  /// How far the arrays on the way have moved it from the locations and the buffer that members
  /// name.
  uint32_t locationShift = 0, bufferShift = 0;

  static Varying of(const Variable *variable, Stage stage);
  Slot slot(Stage stage) const;
};

/// The 32-bit components that some of a vector's take from `first` on: four bits for its first
/// slot, and four for the next.
uint32_t componentMask(unsigned bitSize, uint32_t vectorMask, unsigned first);

inline uint32_t allComponents(const Type *type) { return (1U << type->numComponents()) - 1; }

class VaryingLayout {
public:
  VaryingLayout(const Shader &shader, Arena &scratch)
      : shader_(shader), scratch_(scratch), memory_(scratch),
        limit_(shader.limits().aggregateElements) {}

  uint32_t numLocations(const Varying &part) const {
    return locationsOf(shader_, *part.variable, part.type);
  }
  /// A member, an element or a column.
  Varying child(const Varying &parent, uint32_t index);
  /// The scalars and vectors in it, until the next call. They count against a limit.
  std::span<const Varying> leaves(const Varying &whole);
  /// Counts other work on parts against the same limit.
  void spend(uint64_t parts);

private:
  /// A member's location: from its struct's, or else from the last one that a member names.
  struct MemberLocation {
    uint32_t value;
    bool absolute;
  };
  MemberLocation locate(const Type *type, uint32_t member);
  Varying member(const Varying &parent, uint32_t index);

  const Shader &shader_;
  Arena &scratch_;
  MemoryLayout memory_;
  llvm::DenseMap<const Type *, const MemberLocation *> members_;
  ArenaVector<Varying> leaves_{scratch_};
  uint64_t spent_ = 0;
  uint32_t limit_;
};

} // namespace spirnir
