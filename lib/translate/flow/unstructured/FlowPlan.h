// Finds the structure of a function that declares none, so that the structurizer can take it like
// any other. Branches that only go forward need nothing. For loops, it:
//
//  1. makes the graph reducible. A cycle that can be entered at several blocks gets a hub as its
//     header. Every way into those blocks goes to the hub with a ticket, and a tree of forks on the
//     ticket leads on. No block is copied, and every block keeps its dominators;
//  2. keeps barriers together. Where some of a loop's back edges follow a barrier and others do
//  not,
//     a relay becomes the header of the former, so that invocations finish the other trips first;
//  3. says in which loop each block is translated. That is its own, but for the code on the way out
//     of a loop, which stays inside if that spares a flag and no barrier is in it.
//
// The nodes are the function's blocks, in order, and then the forks and relays.
#pragma once

#include "translate/flow/unstructured/Digraph.h"

namespace spirnir::translator {

struct PlannedNode {
  enum class Kind : uint8_t { Block, Fork, Relay } kind = Kind::Block;
  bool isLoopHeader = false;
  /// Whether it holds something that all the invocations of a group reach together.
  bool isCollective = false;
  /// Back edges aside.
  uint32_t numPredecessors = 0;
  /// The header of the loop in which it is translated, or kNone. A header is outside its own loop.
  uint32_t loop = kNone;
  /// The last block that it dominates at once and where paths of its own loop meet, or kNone.
  uint32_t merge = kNone;
  /// Of a fork, and of a block that forks lead to: the first fork of their tree.
  uint32_t hub = kNone;
  /// Of such a block. A fork takes its first link for lower tickets, and its second for the rest.
  uint32_t ticket = 0;
};

class FlowPlan {
public:
  /// The links are sorted by their starts, and then by their ends, and none is repeated.
  FlowPlan(ArenaVector<PlannedNode> blocks, ArenaVector<Link> links, uint32_t nestingLimit,
           Arena &scratch);

  std::span<const PlannedNode> nodes() const { return nodes_.from(0); }
  std::span<Link *const> linksFrom(uint32_t node) const { return graph_.linksFrom(node); }
  /// The node to which a block's branch to another block goes first.
  uint32_t route(uint32_t from, uint32_t destination) const;

private:
  uint32_t addNode(PlannedNode node);
  void rebuildGraph();

  std::span<uint32_t> findSiblings() const;
  void addHubs();
  void addForks(std::span<const uint32_t> entries);
  void findLoops();
  bool addRelays();
  std::span<bool> chooseTails() const;
  void placeNodes();

  /// The innermost loop that a node runs in, a header's own included.
  uint32_t runsIn(uint32_t node) const { return nodes_[node].isLoopHeader ? node : around_[node]; }

  Arena &scratch_;
  ArenaVector<PlannedNode> nodes_;
  ArenaVector<Link> links_;
  Digraph graph_;
  /// For each node, the header of the innermost natural loop around it, or kNone.
  std::span<uint32_t> around_;
  uint32_t nestingLimit_;
};

} // namespace spirnir::translator
