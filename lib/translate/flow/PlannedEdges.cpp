// The part of Edges that serves a function with no declared structure: making its FlowPlan, and
// taking edges through the plan's forks and relays.
#include "translate/flow/Collectives.h"
#include "translate/flow/Edges.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <map>

namespace spirnir::translator {

void Edges::makePlan() {
  if (ctx_.collectiveBlocks.empty())
    ctx_.collectiveBlocks = findCollectiveBlocks(ctx_.module, ctx_.scratch);
  ArenaVector<PlannedNode> blocks(ctx_.scratch, static_cast<uint32_t>(targets_.size()));
  for (bool isCollective : ctx_.collectiveBlocks.subspan(function_.firstBlock, targets_.size()))
    blocks.push({.isCollective = isCollective});

  ArenaVector<Link> links(ctx_.scratch);
  ArenaVector<Target *> work(ctx_.scratch);
  for (work.push(&entry()); !work.empty();) {
    Target *from = work.pop();
    forEachSuccessor(*from, [&](Target &to) {
      if (&to == &entry())
        fail("no branch may lead to the first block of a function");
      if (!to.markedBy)
        work.push(&to);
      if (std::exchange(to.markedBy, from) != from)
        links.push({nodeOf(*from), nodeOf(to), nodeOf(to)});
    });
  }
  std::ranges::sort(links, {}, [](const Link &link) { return std::pair(link.from, link.to); });
  plan_ = ctx_.scratch.make<FlowPlan>(blocks, links, ctx_.options.limits.controlFlowNesting,
                                      ctx_.scratch);

  std::span<const PlannedNode> nodes = plan_->nodes();
  std::span<Target> own = std::exchange(targets_, ctx_.scratch.filled<Target>(nodes.size()));
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    uint32_t block = node;
    while (block >= own.size())
      block = plan_->linksFrom(block)[0]->destination;
    targets_[node] = {.info = own[block].info,
                      .plan = &nodes[node],
                      .id = own[block].id,
                      .numPredecessors = nodes[node].numPredecessors};
  }
}

Target &Edges::pastRelay(Target &node) {
  bool isRelay = node.plan->kind == PlannedNode::Kind::Relay;
  return isRelay ? targets_[plan_->linksFrom(nodeOf(node))[0]->to] : node;
}

// Only one of a hub's blocks is on its way at a time, so they share their places.
PhiTable &Edges::phisOfHub(Target &hub) {
  if (hub.phis)
    return *hub.phis;
  PhiTable &table = *(hub.phis = ctx_.scratch.make<PhiTable>(ctx_.scratch));
  table.leaves.push({hub.info->label, nullptr, {Number::Integer, 32, 1}});
  struct Places {
    llvm::SmallVector<uint32_t> all;
    const Target *user = nullptr;
    uint32_t used = 0;
  };
  std::map<std::pair<unsigned, unsigned>, Places> byShape;
  auto place = [&](const Target &block, PhiTable::Leaf &leaf) {
    Places &places = byShape[{leaf.shape.bitSize, leaf.shape.components}];
    if (std::exchange(places.user, &block) != &block)
      places.used = 0;
    if (places.used == places.all.size()) {
      places.all.push_back(static_cast<uint32_t>(table.leaves.size()));
      table.leaves.push({leaf.offset, nullptr, leaf.shape});
    }
    leaf.placeInHub = places.all[places.used++];
  };
  // The forks of a hub follow it.
  for (uint32_t fork = nodeOf(hub);
       fork < targets_.size() && targets_[fork].plan->hub == nodeOf(hub); ++fork)
    for (const Link *link : plan_->linksFrom(fork))
      if (Target &block = targets_[link->destination]; block.isBlock() && block.info->lastPhi)
        for (PhiTable::Leaf &leaf : phisOf(block).leaves)
          place(block, leaf);
  return table;
}

Edge *Edges::towards(Target &node, Target &destination, Instr **values) {
  if (Target &hub = pastRelay(node); &hub != &destination) {
    const PhiTable &table = phisOfHub(hub);
    ctx_.values.expand(table.leaves.size());
    Instr **carried = ctx_.scratch.uninitialized<Instr *>(table.leaves.size()).data();
    carried[0] = ctx_.prologue.imm(destination.plan->ticket, 32);
    for (size_t i = 1; i < table.leaves.size(); ++i)
      carried[i] =
          ctx_.prologue.undef(table.leaves[i].shape.bitSize, table.leaves[i].shape.components);
    for (size_t i = 0; destination.phis && i < destination.phis->leaves.size(); ++i)
      carried[destination.phis->leaves[i].placeInHub] = values[i];
    values = carried;
  }
  node.phis = pastRelay(node).phis;
  return ctx_.scratch.make<Edge>(Edge{.target = &node, .weight = 1, .values = values});
}

Edge *Edges::passThrough(const Edge &edge) {
  const Target &node = *edge.target;
  auto follow = [&](const Link *link) {
    Target &next = targets_[link->to], &destination = targets_[link->destination];
    Instr **values = edge.values;
    if (node.plan->kind == PlannedNode::Kind::Relay || !destination.isBlock()) {
      // A loop's header puts its phis in the place of its entry's values.
      destination.phis = node.phis;
      if (values && next.plan->isLoopHeader)
        values = ctx_.scratch.copy<Instr *>({values, node.phis->leaves.size()}).data();
    } else if (const PhiTable *table = destination.phis) {
      values = ctx_.scratch.uninitialized<Instr *>(table->leaves.size()).data();
      for (size_t i = 0; i < table->leaves.size(); ++i)
        values[i] = edge.values[table->leaves[i].placeInHub];
    }
    return towards(next, destination, values);
  };
  std::span<Link *const> links = plan_->linksFrom(nodeOf(node));
  Edge *first = follow(links[0]);
  if (links.size() == 2) {
    first->next = follow(links[1]);
    first->condition = first->next->condition =
        ctx_.builder.ult(edge.values[0], ctx_.prologue.imm(node.plan->ticket, 32));
    first->next->negated = true;
  }
  return first;
}

} // namespace spirnir::translator
