#include "translate/flow/unstructured/FlowPlan.h"
#include "support/Failure.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace spirnir::translator {

FlowPlan::FlowPlan(ArenaVector<PlannedNode> blocks, ArenaVector<Link> links, uint32_t nestingLimit,
                   Arena &scratch)
    : scratch_(scratch), nodes_(blocks), links_(links),
      graph_(static_cast<uint32_t>(nodes_.size()), links_.from(0), scratch),
      nestingLimit_(nestingLimit) {
  addHubs();
  findLoops();
  if (addRelays())
    findLoops();
  placeNodes();
}

uint32_t FlowPlan::route(uint32_t from, uint32_t destination) const {
  return (*std::ranges::lower_bound(linksFrom(from), destination, {}, &Link::destination))->to;
}

uint32_t FlowPlan::addNode(PlannedNode node) {
  nodes_.push(node);
  return static_cast<uint32_t>(nodes_.size() - 1);
}

void FlowPlan::rebuildGraph() {
  graph_ = Digraph(static_cast<uint32_t>(nodes_.size()), links_.from(0), scratch_);
}

/// For each link: of the children of its end's dominator, the one that dominates its start. kNone
/// where the start is that dominator itself.
std::span<uint32_t> FlowPlan::findSiblings() const {
  std::span<uint32_t> siblings = scratch_.uninitialized<uint32_t>(links_.size());
  std::span<uint32_t> depths = scratch_.filled<uint32_t>(nodes_.size());
  for (uint32_t node : graph_.order().subspan(1))
    depths[node] = depths[graph_.immediateDominator(node)] + 1;
  ArenaVector<uint32_t> path(scratch_);
  for (uint32_t node : graph_.dominatorOrder()) {
    path.truncate(depths[node]);
    path.push(node);
    for (const Link *link : graph_.linksFrom(node))
      siblings[link - links_.data()] =
          depths[link->to] < path.size() ? path[depths[link->to]] : kNone;
  }
  return siblings;
}

// A graph is irreducible just where siblings in the dominator tree reach one another. Each such set
// is found as in Kosaraju's algorithm, by going backwards from its first node in reverse postorder.
void FlowPlan::addHubs() {
  std::span<uint32_t> siblings = findSiblings();
  std::span<bool> seen = scratch_.filled<bool>(nodes_.size());
  ArenaVector<uint32_t> entries(scratch_), ends(scratch_);
  for (uint32_t first : graph_.order()) {
    if (std::exchange(seen[first], true))
      continue;
    size_t start = entries.size();
    entries.push(first);
    for (size_t next = start; next < entries.size(); ++next)
      for (const Link *link : graph_.linksTo(entries[next]))
        if (uint32_t sibling = siblings[link - links_.data()];
            sibling != kNone && !std::exchange(seen[sibling], true))
          entries.push(sibling);
    if (entries.size() == start + 1)
      entries.pop();
    else
      ends.push(static_cast<uint32_t>(entries.size()));
  }
  if (ends.empty())
    return;

  size_t start = 0;
  for (uint32_t end : ends)
    addForks(entries.from(0).first(end).subspan(std::exchange(start, end)));
  // A block that is a loop's header by itself keeps its own back edges.
  for (size_t i = 0; i < siblings.size(); ++i)
    if (Link &link = links_[i]; nodes_[link.to].hub != kNone && siblings[i] != link.to)
      link.to = nodes_[link.to].hub;
  rebuildGraph();
}

void FlowPlan::addForks(std::span<const uint32_t> entries) {
  auto hub = static_cast<uint32_t>(nodes_.size());
  struct Tickets {
    uint32_t first, end;
  };
  ArenaVector<Tickets> forks(scratch_);
  auto nodeFor = [&](Tickets tickets) {
    if (tickets.end - tickets.first > 1) {
      forks.push(tickets);
      return addNode({.kind = PlannedNode::Kind::Fork,
                      .hub = hub,
                      .ticket = std::midpoint(tickets.first, tickets.end)});
    }
    nodes_[entries[tickets.first]].hub = hub;
    nodes_[entries[tickets.first]].ticket = tickets.first;
    return entries[tickets.first];
  };
  nodeFor({0, static_cast<uint32_t>(entries.size())});
  for (uint32_t i = 0; i < forks.size(); ++i) {
    uint32_t middle = nodes_[hub + i].ticket;
    for (Tickets half : {Tickets{forks[i].first, middle}, Tickets{middle, forks[i].end}}) {
      uint32_t next = nodeFor(half);
      links_.push({hub + i, next, next});
    }
  }
}

// From the innermost loop outwards. A loop that is done stands for all its nodes.
void FlowPlan::findLoops() {
  around_ = scratch_.filled<uint32_t>(nodes_.size(), kNone);
  std::span<uint32_t> outermost = scratch_.uninitialized<uint32_t>(nodes_.size());
  std::iota(outermost.begin(), outermost.end(), 0U);
  auto standIn = [&](uint32_t node) {
    while (outermost[node] != node)
      node = outermost[node] = outermost[outermost[node]];
    return node;
  };
  ArenaVector<uint32_t> work(scratch_);
  for (uint32_t header : llvm::reverse(graph_.order())) {
    for (const Link *link : graph_.linksTo(header))
      if (graph_.goesBack(*link))
        work.push(link->from);
    nodes_[header].isLoopHeader = !work.empty();
    while (!work.empty())
      if (uint32_t node = standIn(work.pop()); node != header) {
        around_[node] = outermost[node] = header;
        for (const Link *link : graph_.linksTo(node))
          work.push(link->from);
      }
  }
}

bool FlowPlan::addRelays() {
  std::span<bool> holdsCollective = scratch_.filled<bool>(nodes_.size());
  for (uint32_t node : llvm::reverse(graph_.order())) {
    holdsCollective[node] |= nodes_[node].isCollective;
    if (around_[node] != kNone)
      holdsCollective[around_[node]] |= holdsCollective[node];
  }
  // The latest place before each node that may have been a barrier. A block has two places: a
  // barrier in its loop has the first, which is not yet after the block, and its own the second.
  auto placeOf = [&](uint32_t node) { return 2 * uint64_t{graph_.position(node)}; };
  std::span<uint64_t> latest = scratch_.filled<uint64_t>(nodes_.size());
  for (uint32_t node : graph_.order()) {
    if (holdsCollective[node])
      latest[node] = placeOf(node) + nodes_[node].isCollective;
    for (const Link *link : graph_.linksFrom(node))
      if (!graph_.goesBack(*link))
        latest[link->to] = std::max(latest[link->to], latest[node]);
  }

  ArenaVector<Link> added(scratch_);
  for (uint32_t header : graph_.order()) {
    auto skipsBarriers = [&](const Link *link) {
      return graph_.goesBack(*link) && latest[link->from] <= placeOf(header);
    };
    if (!holdsCollective[header] || llvm::none_of(graph_.linksTo(header), skipsBarriers))
      continue;
    uint32_t relay = addNode({.kind = PlannedNode::Kind::Relay});
    for (Link *link : graph_.linksTo(header))
      if (!skipsBarriers(link))
        link->to = relay;
    added.push({relay, header, header});
  }
  for (const Link &link : added)
    links_.push(link);
  if (!added.empty())
    rebuildGraph();
  return !added.empty();
}

// A tail is a block with one way in, which is out of a loop, and all that it dominates. After the
// loop, a flag would have to tell its way out from the others.
std::span<bool> FlowPlan::chooseTails() const {
  struct Facts {
    bool dominatesCollective, dominatesLoop, isLatch;
    uint32_t numExits; ///< Of a header.
  };
  std::span<Facts> facts = scratch_.filled<Facts>(nodes_.size());
  auto leaves = [&](const Link &link) {
    return link.to != runsIn(link.from) && around_[link.to] != runsIn(link.from);
  };
  for (uint32_t node : llvm::reverse(graph_.order().subspan(1))) {
    Facts &own = facts[node], &above = facts[graph_.immediateDominator(node)];
    above.dominatesCollective |= own.dominatesCollective |= nodes_[node].isCollective;
    above.dominatesLoop |= own.dominatesLoop |= nodes_[node].isLoopHeader;
    for (const Link *link : graph_.linksFrom(node)) {
      own.isLatch |= graph_.goesBack(*link);
      if (leaves(*link))
        ++facts[runsIn(node)].numExits;
    }
  }

  std::span<bool> tails = scratch_.filled<bool>(nodes_.size());
  for (const Link &link : links_) {
    const Facts &tail = facts[link.to];
    if (graph_.goesBack(link) || !leaves(link) || nodes_[link.to].numPredecessors != 1 ||
        tail.dominatesCollective || facts[runsIn(link.from)].numExits == 1)
      continue;
    // What follows the loop's own test is the rest of the program, whose loops should not nest.
    bool followsTest = nodes_[link.from].isLoopHeader || facts[link.from].isLatch;
    tails[link.to] = !(followsTest && tail.dominatesLoop);
  }
  return tails;
}

void FlowPlan::placeNodes() {
  for (const Link &link : links_)
    nodes_[link.to].numPredecessors += !graph_.goesBack(link);
  std::span<bool> tails = chooseTails();
  std::span<uint32_t> depths = scratch_.filled<uint32_t>(nodes_.size());
  for (uint32_t node : graph_.order().subspan(1)) {
    depths[node] = around_[node] == kNone ? 0 : depths[around_[node]] + 1;
    if (depths[node] > nestingLimit_)
      failLimit("the nesting of ifs and loops", "control-flow-nesting", nestingLimit_);

    // A node goes where the nearest dominator in its own loop went, and a tail where its way in
    // did.
    uint32_t dominator = graph_.immediateDominator(node), peer = dominator;
    while (!tails[node] && peer != around_[node] && around_[peer] != around_[node])
      peer = around_[peer];
    bool isInside = peer == around_[node] || (tails[node] && nodes_[peer].isLoopHeader);
    nodes_[node].loop = isInside ? peer : nodes_[peer].loop;
    if (nodes_[node].numPredecessors > 1 && runsIn(dominator) == around_[node])
      nodes_[dominator].merge = node;
  }
}

} // namespace spirnir::translator
