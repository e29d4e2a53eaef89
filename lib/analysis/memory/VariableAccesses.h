// For passes that rebuild variables: each one's accesses, and whether those are all that uses it.
#pragma once

#include "spirnir/Shader.h"
#include "support/Scratch.h"

#include <llvm/ADT/SmallVector.h>

namespace spirnir {

inline bool isLoadOrStore(Intrinsic op) {
  return op == Intrinsic::load_deref || op == Intrinsic::store_deref;
}

class VariableAccesses {
public:
  struct Entry {
    IntrinsicInstr *instr;
    Function *function;
  };

  /// Looks at the variables of the given modes. An access is an intrinsic that `accepts`.
  VariableAccesses(const Shader &shader, Flags<Mode> modes, Arena &scratch,
                   bool (*accepts)(Intrinsic) = isLoadOrStore);

  /// Whether a deref of it is used other than by an access or by a step to an element or member.
  /// A variable that is newer than this table counts as one that escapes.
  bool escapes(const Variable *variable) const {
    return variable->index() >= uses_.size() || uses_[variable->index()].escapes;
  }
  /// Those whose first source leads to it, in program order.
  std::span<const Entry> of(const Variable *variable) const {
    return uses_[variable->index()].accesses.from(0);
  }
  bool hasVolatileAccess(const Variable *variable) const {
    return uses_[variable->index()].isVolatile;
  }
  /// Erases those of its derefs that nothing uses any more. Returns whether that was all of them.
  bool eraseUnusedDerefs(const Variable *variable);

private:
  struct Uses {
    explicit Uses(Arena *scratch) : accesses(*scratch), derefs(*scratch) {}
    ArenaVector<Entry> accesses;
    ArenaVector<DerefInstr *> derefs;
    bool escapes = false;
    bool isVolatile = false;
  };
  std::span<Uses> uses_;
};

/// The loads and stores of locals, listed when they are first asked for.
class LocalAccesses {
public:
  explicit LocalAccesses(const Shader &shader)
      : shader_(shader), scratch_(shader.limits().memoryBytes) {}

  VariableAccesses &get() {
    return accesses_ ? *accesses_ : accesses_.emplace(shader_, Mode::FunctionTemp, scratch_);
  }
  /// Hands on whether a pass made progress. If it did, the list is made anew for the next.
  bool after(bool progress) {
    if (progress)
      accesses_.reset();
    return progress;
  }

private:
  const Shader &shader_;
  Scratch<> scratch_;
  std::optional<VariableAccesses> accesses_;
};

/// The steps from a variable to a deref of it, in order; the deref_var is not among them.
using DerefPath = llvm::SmallVector<DerefInstr *, 6>;
DerefPath pathTo(DerefInstr *deref);

/// The member, or the index if it is a constant inside the array.
std::optional<uint32_t> knownChild(const DerefInstr &step);

/// Whether it picks a component of a vector.
inline bool isComponent(const DerefInstr &deref) {
  return deref.derefKind() == DerefKind::Array && deref.parent()->type()->is(TypeKind::Vector);
}

} // namespace spirnir
