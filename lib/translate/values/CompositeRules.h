// What instructions on composites and the constants that stand for them have in common.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Follows the literal indices of an extract or insert, down to a part or to a component of one.
class CompositePath {
public:
  /// `target` is the type that the indices must lead to.
  CompositePath(Context &ctx, Instruction inst, uint32_t composite, uint32_t firstIndex,
                const SpvType &target);

  Part innermost() const { return part_; }
  const SpvType &innermostType() const { return *type_; }
  /// Of the innermost part, which is then a vector or a cooperative matrix.
  std::optional<uint32_t> component() const {
    return hasComponent_ ? std::optional(component_) : std::nullopt;
  }
  /// The composite with another innermost part.
  Part replace(Part innermost) const;

private:
  Context &ctx_;
  Instruction inst_;
  Value root_;
  uint32_t firstIndex_;
  uint32_t depth_ = 0;
  Part part_;
  const SpvType *type_;
  uint32_t component_ = 0;
  bool hasComponent_ = false;
};

/// Checks the two vectors from `operand` on and the lanes after them; gives the first one's width.
unsigned checkShuffle(Context &ctx, Instruction inst, uint32_t operand);
/// The one operand of a replicated composite.
Part replicatedElement(Context &ctx, Instruction inst, const SpvType &type);

} // namespace spirnir::translator
