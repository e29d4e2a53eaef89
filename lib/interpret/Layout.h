// Where the parts of a type lie. A type with no layout of its own is packed with no padding.
#pragma once

#include "spirnir/Type.h"

#include <unordered_map>
#include <vector>

namespace spirnir::interpret {

/// A boolean takes a byte.
inline unsigned bytesOf(unsigned bitSize) { return (bitSize + 7) / 8; }

class Layout {
public:
  explicit Layout(unsigned subgroupSize) : subgroupSize_(subgroupSize) {}

  /// A runtime array counts as empty. Sizes and offsets saturate.
  uint64_t size(const Type *type);
  /// From one component, column or element to the next.
  uint64_t stride(const Type *type);
  /// Of a component, column, element or member.
  uint64_t offset(const Type *type, uint32_t index);
  /// How many elements of a cooperative matrix each invocation holds.
  uint32_t share(const Type *matrix) const;

private:
  struct Measures {
    uint64_t size = 0;
    std::vector<uint64_t> memberOffsets;
  };
  const Measures &measures(const Type *aggregate);
  Measures measure(const Type *aggregate);

  unsigned subgroupSize_;
  std::unordered_map<const Type *, Measures> known_;
};

/// Visits the parts of an object in order, with a stack of its own. A Part has a `type`;
/// `child(part, index)` makes a part of it, and `visit(part)` says whether to go into one.
template <class Part, class Child, class Visit>
void walkParts(Part root, Child child, Visit visit) {
  std::vector<std::pair<Part, uint32_t>> open;
  if (visit(root))
    open.emplace_back(root, 0);
  while (!open.empty()) {
    auto &[parent, next] = open.back();
    if (next == parent.type->length())
      open.pop_back();
    else if (Part part = child(parent, next++); visit(part))
      open.emplace_back(part, 0);
  }
}

} // namespace spirnir::interpret
