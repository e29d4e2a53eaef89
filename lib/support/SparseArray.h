#pragma once

#include "support/Scratch.h"

namespace spirnir {

/// Elements at a few of 2^32 indices. It is a digital search tree: one word while empty, no
/// rehashing, and no choice of indices makes it deeper than an index has bits.
template <class T> class SparseArray {
public:
  /// An element starts out value-initialized, and never moves.
  T &at(uint32_t index, Arena &arena) {
    Node **link = &root_;
    for (uint32_t path = index; *link && (*link)->index != index; path >>= 1)
      link = &(*link)->branches[path & 1];
    if (!*link)
      *link = arena.make<Node>(Node{.index = index});
    return (*link)->element;
  }

private:
  struct Node {
    Node *branches[2] = {};
    uint32_t index = 0;
    T element{};
  };
  Node *root_ = nullptr;
};

} // namespace spirnir
