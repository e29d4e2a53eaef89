// Shows, from what a forward walk has seen, that no local can be promoted or removed. That spares
// the two further walks which would find the same, each time that a shader is cleaned up.
#pragma once

#include "spirnir/Shader.h"
#include "support/Scratch.h"

#include <algorithm>

namespace spirnir {

class StuckLocals {
public:
  StuckLocals(const Shader &shader, Arena &scratch) : shader_(shader), scratch_(scratch) {}

  /// Of a local: a dynamic index keeps the whole of it in memory, and so does an opaque type.
  void note(const DerefInstr &deref) {
    const DerefInstr *root = deref.derefKind() == DerefKind::Array ? deref.parent() : &deref;
    if (root->derefKind() != DerefKind::Var)
      return;
    if (root == &deref ? !isOpaque(root->type()) : !root->type()->isAggregate() || !holds(&deref))
      return;
    if (reasons_.empty())
      reasons_ = scratch_.filled<const DerefInstr *>(shader_.numVariables());
    reasons_[root->variable()->index()] = &deref;
  }

  /// After the dead code has gone.
  bool includesAll(const Function &function) const {
    return std::ranges::all_of(function.locals(), [&](const Variable *local) {
      return local->index() < reasons_.size() && holds(reasons_[local->index()]);
    });
  }

private:
  static bool isOpaque(const Type *type) {
    while (type->is(TypeKind::Array))
      type = type->element();
    return !type->isValue() && !type->isAggregate();
  }
  static bool holds(const DerefInstr *reason) {
    return reason && reason->block() &&
           (reason->derefKind() == DerefKind::Var || !isa<LoadConstInstr>(reason->arrayIndex()));
  }

  const Shader &shader_;
  Arena &scratch_;
  std::span<const DerefInstr *> reasons_; ///< By variable.
};

} // namespace spirnir
