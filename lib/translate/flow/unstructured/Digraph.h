// A graph of any shape, with its reverse postorder and its dominator tree. Node 0 is the root.
// The IR's own Dominance cannot serve here: it relies on the graph being reducible.
#pragma once

#include "support/Scratch.h"

namespace spirnir::translator {

struct Link {
  uint32_t from, to;
  /// The block that it leads to in the end, if `to` is only a node on the way.
  uint32_t destination;
};

class Digraph {
public:
  /// It is a snapshot, in O(m log n) time. Every link starts at a node that the root reaches.
  Digraph(uint32_t numNodes, std::span<Link> links, Arena &scratch);

  /// In the order in which they were given.
  std::span<Link *const> linksFrom(uint32_t node) const { return out_.of(node); }
  std::span<Link *const> linksTo(uint32_t node) const { return in_.of(node); }

  /// The nodes that the root reaches, in reverse postorder.
  std::span<const uint32_t> order() const { return order_; }
  uint32_t position(uint32_t node) const { return nodes_[node].position; }
  /// In a reducible graph, whether it closes a loop.
  bool goesBack(const Link &link) const { return position(link.to) <= position(link.from); }

  /// kNone for the root.
  uint32_t immediateDominator(uint32_t node) const { return nodes_[node].dominator; }
  /// The nodes in a depth-first order of the dominator tree.
  std::span<const uint32_t> dominatorOrder() const { return dominatorOrder_; }

private:
  struct Node {
    uint32_t position = kNone;
    uint32_t dominator = kNone;
  };
  struct Adjacency {
    Adjacency(uint32_t numNodes, std::span<Link> links, uint32_t Link::*end, Arena &scratch);
    std::span<Link *const> of(uint32_t node) const {
      return sorted.subspan(starts[node], starts[node + 1] - starts[node]);
    }
    std::span<uint32_t> starts;
    std::span<Link *> sorted;
  };
  /// A node by its preorder number, and what Lengauer and Tarjan's algorithm knows of it.
  struct Visit {
    uint32_t node, parent, semidominator, best;
    uint32_t ancestor = kNone, dominator = 0, firstInBucket = kNone, nextInBucket = kNone;
  };

  void search(ArenaVector<Visit> &visits, std::span<uint32_t> numbers, Arena &scratch);
  void findDominators(std::span<Visit> visits, std::span<const uint32_t> numbers, Arena &scratch);
  void orderDominatorTree(Arena &scratch);

  std::span<Node> nodes_;
  Adjacency out_, in_;
  std::span<uint32_t> order_, dominatorOrder_;
};

} // namespace spirnir::translator
