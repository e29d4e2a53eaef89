#include "analysis/Cfg.h"

namespace spirnir {

Cfg::Cfg(const Function &function, Arena &scratch)
    : blocks_(scratch.uninitialized<Block *>(function.numBlockIndices())),
      positions_(scratch.uninitialized<uint32_t>(function.numBlockIndices())) {
  uint32_t count = 0;
  for (Block *block = function.startBlock(); block; block = block->nextBlock()) {
    positions_[block->index()] = count;
    blocks_[count++] = block;
  }
  blocks_ = blocks_.first(count);
  nodes_ = scratch.filled<Node>(count);

  size_t numEdges = 0;
  nodes_[0].reachable = true;
  for (Block *block : blocks_) {
    Node &node = nodes_[position(block)];
    if (auto *owner = cast<Construct>(block->parent()))
      node.loop = isa<Loop>(owner) ? cast<Loop>(owner) : loop(owner->before());
    findSuccessors(block, node);
    for (Block *successor : successors(block)) {
      Node &target = nodes_[position(successor)];
      ++target.numPredecessors;
      target.reachable |= node.reachable;
      ++numEdges;
    }
  }

  Block **edges = scratch.uninitialized<Block *>(numEdges).data();
  for (Node &node : nodes_) {
    node.predecessors = edges;
    edges += node.numPredecessors;
    node.numPredecessors = 0;
  }
  for (Block *block : blocks_)
    for (Block *successor : successors(block)) {
      Node &target = nodes_[position(successor)];
      target.predecessors[target.numPredecessors++] = block;
    }
}

void Cfg::findSuccessors(const Block *block, Node &node) const {
  if (JumpInstr *jump = block->jump()) {
    if (jump->jumpKind() == JumpKind::Break)
      node.successors[0] = node.loop->after();
    else if (jump->jumpKind() == JumpKind::Continue)
      node.successors[0] = node.loop->continueTarget();
  } else if (auto *next = cast<Construct>(block->next())) {
    node.successors[0] = next->firstList().firstBlock();
    if (isa<If>(next))
      node.successors[1] = next->secondList().firstBlock();
  } else if (auto *loop = dyn_cast<Loop>(block->parent())) {
    node.successors[0] = block->list() == &loop->body() ? loop->continueTarget() : loop->header();
  } else if (auto *branch = cast<If>(block->parent())) {
    node.successors[0] = branch->after();
  }
}

// Structured control flow is reducible and program order is topological, so one pass over the
// forward edges finds the tree.
Dominance::Dominance(const Cfg &cfg, Arena &scratch)
    : cfg_(cfg), nodes_(scratch.filled<Node>(cfg.blocks().size())) {
  auto count = static_cast<uint32_t>(nodes_.size());
  nodes_[0].size = 1;
  for (uint32_t i = 1; i < count; ++i)
    if (cfg.isReachable(cfg.blocks()[i])) {
      nodes_[i].parent = commonDominator(i);
      nodes_[i].size = 1;
    }
  for (uint32_t i = count - 1; i > 0; --i)
    if (nodes_[i].size)
      nodes_[nodes_[i].parent].size += nodes_[i].size;

  // From here on, a mark is the first preorder number that a node has left for its children.
  nodes_[0].mark = 1;
  for (Node &node : nodes_.subspan(1))
    if (node.size) {
      node.preorder = nodes_[node.parent].mark;
      nodes_[node.parent].mark += node.size;
      node.mark = node.preorder + 1;
    }
}

// The marks stop each climb where an earlier one passed, or a switch of many cases is quadratic.
uint32_t Dominance::commonDominator(uint32_t join) {
  uint32_t common = kNone;
  for (Block *predecessor : cfg_.predecessors(cfg_.blocks()[join])) {
    uint32_t climber = cfg_.position(predecessor);
    if (climber >= join || !cfg_.isReachable(predecessor))
      continue;
    if (common == kNone)
      common = climber;
    while (climber != common && nodes_[climber].mark != join) {
      uint32_t &deeper = climber > common ? climber : common;
      nodes_[deeper].mark = join;
      deeper = nodes_[deeper].parent;
    }
  }
  return common;
}

} // namespace spirnir
