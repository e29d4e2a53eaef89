#include "translate/flow/unstructured/Digraph.h"

#include <numeric>

namespace spirnir::translator {

Digraph::Adjacency::Adjacency(uint32_t numNodes, std::span<Link> links, uint32_t Link::*end,
                              Arena &scratch)
    : starts(scratch.filled<uint32_t>(numNodes + size_t{1})),
      sorted(scratch.uninitialized<Link *>(links.size())) {
  for (const Link &link : links)
    ++starts[link.*end];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (size_t i = links.size(); i-- > 0;)
    sorted[--starts[links[i].*end]] = &links[i];
}

Digraph::Digraph(uint32_t numNodes, std::span<Link> links, Arena &scratch)
    : nodes_(scratch.filled<Node>(numNodes)), out_(numNodes, links, &Link::from, scratch),
      in_(numNodes, links, &Link::to, scratch) {
  ArenaVector<Visit> visits(scratch, numNodes);
  std::span<uint32_t> numbers = scratch.filled<uint32_t>(numNodes, kNone);
  search(visits, numbers, scratch);
  findDominators(visits.from(0), numbers, scratch);
  orderDominatorTree(scratch);
}

void Digraph::search(ArenaVector<Visit> &visits, std::span<uint32_t> numbers, Arena &scratch) {
  struct Open {
    uint32_t node, nextLink;
  };
  ArenaVector<Open> stack(scratch);
  auto enter = [&](uint32_t node, uint32_t parent) {
    auto number = numbers[node] = static_cast<uint32_t>(visits.size());
    visits.push({node, parent, number, number});
    stack.push({node, 0});
  };
  order_ = scratch.uninitialized<uint32_t>(nodes_.size());
  size_t unplaced = order_.size();
  for (enter(0, 0); !stack.empty();) {
    auto [node, nextLink] = stack.back();
    ++stack.back().nextLink;
    if (nextLink == linksFrom(node).size())
      order_[--unplaced] = stack.pop().node;
    else if (uint32_t next = linksFrom(node)[nextLink]->to; numbers[next] == kNone)
      enter(next, numbers[node]);
  }
  order_ = order_.subspan(unplaced);
  for (uint32_t i = 0; i < order_.size(); ++i)
    nodes_[order_[i]].position = i;
}

void Digraph::findDominators(std::span<Visit> visits, std::span<const uint32_t> numbers,
                             Arena &scratch) {
  // Of the path up from a visit through those that are done, the one with the least semidominator.
  ArenaVector<uint32_t> path(scratch);
  auto bestAbove = [&](uint32_t start) {
    if (visits[start].ancestor == kNone)
      return start;
    for (uint32_t at = start; visits[visits[at].ancestor].ancestor != kNone;
         at = visits[at].ancestor)
      path.push(at);
    while (!path.empty()) {
      Visit &visit = visits[path.pop()];
      const Visit &above = visits[visit.ancestor];
      if (visits[above.best].semidominator < visits[visit.best].semidominator)
        visit.best = above.best;
      visit.ancestor = above.ancestor;
    }
    return visits[start].best;
  };

  for (auto number = static_cast<uint32_t>(visits.size() - 1); number > 0; --number) {
    Visit &visit = visits[number];
    for (const Link *link : linksTo(visit.node))
      visit.semidominator =
          std::min(visit.semidominator, visits[bestAbove(numbers[link->from])].semidominator);
    visit.nextInBucket = std::exchange(visits[visit.semidominator].firstInBucket, number);
    visit.ancestor = visit.parent;
    for (uint32_t waiting = std::exchange(visits[visit.parent].firstInBucket, kNone);
         waiting != kNone; waiting = visits[waiting].nextInBucket) {
      uint32_t best = bestAbove(waiting);
      visits[waiting].dominator =
          visits[best].semidominator < visits[waiting].semidominator ? best : visit.parent;
    }
  }
  for (Visit &visit : visits.subspan(1)) {
    if (visit.dominator != visit.semidominator)
      visit.dominator = visits[visit.dominator].dominator;
    nodes_[visit.node].dominator = visits[visit.dominator].node;
  }
}

// Each node leaves room after it for its subtree.
void Digraph::orderDominatorTree(Arena &scratch) {
  std::span<uint32_t> sizes = scratch.filled<uint32_t>(nodes_.size(), 1U);
  for (size_t i = order_.size() - 1; i > 0; --i)
    sizes[immediateDominator(order_[i])] += sizes[order_[i]];
  dominatorOrder_ = scratch.filled<uint32_t>(order_.size());
  std::span<uint32_t> nextPlace = scratch.filled<uint32_t>(nodes_.size(), 1U);
  for (uint32_t node : order_.subspan(1)) {
    uint32_t &place = nextPlace[immediateDominator(node)];
    dominatorOrder_[place] = node;
    nextPlace[node] = place + 1;
    place += sizes[node];
  }
}

} // namespace spirnir::translator
