// The two walks over things made of parts: types, constants, and objects in memory. A module
// decides how deep those are, so neither recurses.
#pragma once

#include "spirnir/Variable.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace spirnir {

/// Calls `visit` on each type that a type is made from: the type of each member, the element or
/// column once, or a logical pointer's pointee.
template <class Visit> void forEachPart(const Type *type, Visit visit) {
  if (type->is(TypeKind::Struct)) {
    for (const Member &member : type->members())
      visit(member.type);
  } else if (type->isAggregate() || (type->is(TypeKind::Pointer) && type->element())) {
    visit(type->element());
  }
}

template <class Visit> void forEachPart(const Constant *constant, Visit visit) {
  if (!constant->isValue())
    for (const Constant *element : constant->elements())
      visit(element);
}

/// Calls `finish(node)` once on each node that is not done yet, after its parts. The time is linear
/// in the size of the declarations, however often a part is shared.
///
/// `parts(node, visit)` calls `visit` on each part, and `finish` makes `isDone(node)` true.
template <class Node, class Parts, class IsDone, class Finish>
void walkPartsFirst(Node root, Parts parts, IsDone isDone, Finish finish) {
  struct Pending {
    Node node;
    bool hasParts;
  };
  llvm::SmallVector<Pending, 16> stack;
  for (Pending next{root, false};; next = stack.pop_back_val()) {
    if (next.hasParts) {
      finish(next.node);
    } else if (!isDone(next.node)) {
      size_t height = stack.size();
      parts(next.node, [&](Node part) {
        if (!isDone(part))
          stack.push_back({part, false});
      });
      if (stack.size() == height) {
        finish(next.node);
      } else {
        stack.push_back({next.node, true});
        std::reverse(stack.begin() + height, stack.end());
      }
    }
    if (stack.empty())
      return;
  }
}

/// The same for a type or a constant, with the parts that forEachPart() gives.
template <class Node, class IsDone, class Finish>
void walkPartsFirst(const Node *root, IsDone isDone, Finish finish) {
  walkPartsFirst(
      root, [](const Node *node, auto visit) { forEachPart(node, visit); }, isDone, finish);
}

/// What `enter` returns for a part that the walk does not go into.
inline constexpr uint32_t kLeaf = kNone;

/// Visits every part of one object, in order, down to its leaves. An array has a part for each
/// element, so the caller holds the walk to a limit.
///
/// `enter(part)` returns how many children the part has, or kLeaf. `child(part, index)` makes one
/// of them, and `leave(part)` follows the last. All three may keep state in the part.
template <class Part, class Enter, class Child, class Leave>
void walkLeaves(const Part &root, Enter enter, Child child, Leave leave) {
  struct Level {
    Part part;
    uint32_t numChildren;
    uint32_t next;
  };
  llvm::SmallVector<Level, 8> levels;
  auto open = [&](Part &&part) {
    if (uint32_t numChildren = enter(part); numChildren != kLeaf)
      levels.push_back({std::move(part), numChildren, 0});
  };
  for (open(Part(root)); !levels.empty();) {
    if (Level &level = levels.back(); level.next < level.numChildren) {
      open(child(level.part, level.next++));
    } else {
      leave(level.part);
      levels.pop_back();
    }
  }
}

template <class Part, class Enter, class Child>
void walkLeaves(const Part &root, Enter enter, Child child) {
  walkLeaves(root, enter, child, [](const Part &) {});
}

} // namespace spirnir
