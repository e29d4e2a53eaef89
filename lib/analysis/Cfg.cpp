#include "analysis/Cfg.h"

namespace spirnir {

/// One walk over the tree. A jump waits on a stack until the walk comes to its target.
class Cfg::Walk {
public:
  Walk(Cfg &cfg, size_t most, Arena &scratch)
      : cfg_(cfg), edges_(scratch.uninitialized<Block *>(4 * most).data()),
        breaks_(edges_ + 2 * most), repeats_(edges_ + 3 * most), endOfBreaks_(breaks_),
        endOfRepeats_(repeats_) {}

  /// Gives the number of blocks.
  uint32_t run(Block *start) {
    enter(start).reachable = true;
    for (Block *block = start; block; block = leave(block)) {
    }
    return count_;
  }

private:
  Node &nodeOf(const Block *block) const { return cfg_.nodes_[cfg_.position(block)]; }

  Node &enter(Block *block) {
    cfg_.positions_[block->index()] = count_;
    cfg_.blocks_[count_] = block;
    return cfg_.nodes_[count_++] = {.predecessors = edges_, .loop = loop_};
  }
  /// The edges into one block are added one after the other.
  void addEdge(Block *from, Block *to, Node &target, unsigned which = 0) {
    Node &source = nodeOf(from);
    source.successors[which] = to;
    *edges_++ = from;
    ++target.numPredecessors;
    target.reachable |= source.reachable;
  }
  void fallInto(Block *from, Block *to, Node &target, unsigned which = 0) {
    if (!from->jump())
      addEdge(from, to, target, which);
  }
  /// Those from inside the innermost loop.
  void takeJumps(Block **stack, Block **&end, Block *to, Node &target) {
    Block **first = end;
    while (first != stack && nodeOf(first[-1]).loop == loop_)
      --first;
    for (Block *from : std::span(first, std::exchange(end, first)))
      addEdge(from, to, target);
  }

  /// Enters the next block, and gives it.
  Block *leave(Block *block) {
    JumpInstr *jump = block->jump();
    if (jump && jump->jumpKind() == JumpKind::Break)
      *endOfBreaks_++ = block;
    else if (jump && jump->jumpKind() == JumpKind::Continue)
      *endOfRepeats_++ = block;

    if (auto *inner = cast<Construct>(block->next())) {
      Block *first = inner->firstList().firstBlock();
      loop_ = isa<Loop>(inner) ? cast<Loop>(inner) : loop_;
      fallInto(block, first, enter(first));
      return first;
    }
    CfNode *owner = block->parent();
    if (!owner)
      return nullptr;
    if (auto *branch = dyn_cast<If>(owner))
      return leaveBranch(block, *branch);
    if (!jump)
      *endOfRepeats_++ = block;
    return leavePartOfLoop(block);
  }

  Block *leaveBranch(Block *last, const If &branch) {
    if (last->list() == &branch.thenList()) {
      Block *next = branch.elseList().firstBlock();
      fallInto(branch.before(), next, enter(next), 1);
      return next;
    }
    Node &after = enter(branch.after());
    fallInto(branch.thenList().lastBlock(), branch.after(), after);
    fallInto(last, branch.after(), after);
    return branch.after();
  }

  Block *leavePartOfLoop(const Block *last) {
    if (last->list() == &loop_->body() && loop_->hasContinueConstruct()) {
      Block *next = loop_->continueTarget();
      takeJumps(repeats_, endOfRepeats_, next, enter(next));
      return next;
    }
    // The header's edges start again, so that its back edges stand beside its entry.
    Node &header = nodeOf(loop_->header());
    header.predecessors = edges_;
    header.numPredecessors = 0;
    fallInto(loop_->before(), loop_->header(), header);
    takeJumps(repeats_, endOfRepeats_, loop_->header(), header);

    Block *next = loop_->after();
    Node &after = enter(next);
    takeJumps(breaks_, endOfBreaks_, next, after);
    loop_ = after.loop = nodeOf(loop_->before()).loop;
    return next;
  }

  Cfg &cfg_;
  Block **edges_; ///< Where the next goes. A block has at most two, counting an entry twice.
  Block **breaks_, **repeats_;
  Block **endOfBreaks_, **endOfRepeats_;
  Loop *loop_ = nullptr;
  uint32_t count_ = 0;
};

Cfg::Cfg(const Function &function, Arena &scratch) {
  size_t most = function.startBlock()->next() ? function.numBlockIndices() : 1;
  positions_ = scratch.uninitialized<uint32_t>(function.numBlockIndices());
  blocks_ = scratch.uninitialized<Block *>(most);
  nodes_ = scratch.uninitialized<Node>(most);
  if (most == 1) {
    blocks_[0] = function.startBlock();
    positions_[blocks_[0]->index()] = 0;
    nodes_[0] = {.reachable = true};
    return;
  }
  blocks_ = blocks_.first(Walk(*this, most, scratch).run(function.startBlock()));
}

// Structured control flow is reducible and program order is topological, so one pass over the
// forward edges finds the tree.
Dominance::Dominance(const Cfg &cfg, Arena &scratch)
    : cfg_(cfg), nodes_(scratch.filled<Node>(cfg.blocks().size())) {
  auto count = static_cast<uint32_t>(nodes_.size());
  nodes_[0].size = 1;
  if (count == 1)
    return;
  for (uint32_t i = 1; i < count; ++i)
    if (cfg.isReachable(cfg.blocks()[i])) {
      std::span<Block *const> predecessors = cfg.predecessors(cfg.blocks()[i]);
      nodes_[i].parent =
          predecessors.size() == 1 ? cfg.position(predecessors[0]) : commonDominator(i);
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
