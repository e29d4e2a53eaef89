// The edges between a function's blocks, and dominance. Both are snapshots in scratch memory:
// adding or moving instructions keeps them true, changing control flow does not.
#pragma once

#include "spirnir/Shader.h"
#include "support/Scratch.h"

#include <utility>

namespace spirnir {

class Cfg {
public:
  /// Every break and continue must be inside a loop.
  Cfg(const Function &function, Arena &scratch);

  /// In program order, which visits a block after all its predecessors but those on back edges.
  std::span<Block *const> blocks() const { return blocks_; }
  uint32_t position(const Block *block) const { return positions_[block->index()]; }

  /// In program order; unreachable ones too.
  std::span<Block *const> predecessors(const Block *block) const {
    const Node &node = nodes_[position(block)];
    return {node.predecessors, node.numPredecessors};
  }
  /// None after a return, a halt or the function's end; before an if, then and else.
  std::span<Block *const> successors(const Block *block) const {
    const Node &node = nodes_[position(block)];
    return {node.successors, node.successors[1] ? 2U : node.successors[0] ? 1U : 0U};
  }
  /// The innermost loop around it, or null.
  Loop *loop(const Block *block) const { return nodes_[position(block)].loop; }
  bool isReachable(const Block *block) const { return nodes_[position(block)].reachable; }

private:
  struct Node {
    Block *successors[2];
    Block **predecessors;
    Loop *loop;
    uint32_t numPredecessors;
    bool reachable;
  };
  class Walk;

  std::span<Block *> blocks_;
  std::span<uint32_t> positions_;
  std::span<Node> nodes_;
};

/// Over the reachable blocks. The others dominate nothing, and every block dominates them.
class Dominance {
public:
  Dominance(const Cfg &cfg, Arena &scratch);

  /// Null for the start block and unreachable ones.
  Block *immediateDominator(const Block *block) const {
    uint32_t parent = nodes_[cfg_.position(block)].parent;
    return parent == kNone ? nullptr : cfg_.blocks()[parent];
  }
  /// In constant time. A block dominates itself.
  bool dominates(const Block *above, const Block *below) const {
    const Node &a = nodes_[cfg_.position(above)], &b = nodes_[cfg_.position(below)];
    return b.size == 0 || b.preorder - a.preorder < a.size;
  }
  /// Its place in a depth-first walk of the dominator tree.
  uint32_t preorder(const Block *block) const { return nodes_[cfg_.position(block)].preorder; }

private:
  struct Node {
    uint32_t parent = kNone;
    uint32_t preorder = 0;
    uint32_t size = 0; ///< Of its subtree; 0 when unreachable.
    uint32_t mark = kNone;
  };
  uint32_t commonDominator(uint32_t join);

  const Cfg &cfg_;
  std::span<Node> nodes_;
};

inline PhiInstr *nextPhi(const PhiInstr *phi) { return dyn_cast<PhiInstr>(phi->next()); }
/// The loop's body may erase or move the current one.
inline auto phisOf(const Block *block) {
  return NodeRange<PhiInstr, nextPhi>(dyn_cast<PhiInstr>(block->instrs().front()));
}

/// The block in which a use needs its value: for a phi, the predecessor that it comes from.
inline Block *blockOfUse(const Use &use) {
  if (use.isCondition())
    return use.userIf()->before();
  auto *phi = dyn_cast<PhiInstr>(use.user());
  return phi ? phi->predecessor(use.position()) : use.user()->block();
}

/// The one predecessor that passes the test; null if none or several do.
template <class Test> Block *onlyPredecessor(const Cfg &cfg, const Block *block, Test test) {
  Block *only = nullptr;
  for (Block *predecessor : cfg.predecessors(block))
    if (test(predecessor) && std::exchange(only, predecessor))
      return nullptr;
  return only;
}

} // namespace spirnir
