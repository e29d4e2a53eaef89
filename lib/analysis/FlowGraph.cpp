// Cfg and Dominance, for callers outside the library.
#include "analysis/Cfg.h"
#include "spirnir/Analysis.h"
#include "support/Failure.h"

namespace spirnir {

struct FlowGraph::State {
  explicit State(const Function &function)
      : memory(function.shader().limits().memoryBytes), cfg(function, memory),
        dominance(cfg, memory), loopDepths(memory.filled<uint32_t>(cfg.blocks().size())) {
    for (const Block *block : cfg.blocks())
      if (const Loop *loop = cfg.loop(block))
        loopDepths[cfg.position(block)] = loopDepths[cfg.position(loop->before())] + 1;
  }

  Scratch<1024> memory;
  Cfg cfg;
  Dominance dominance;
  std::span<uint32_t> loopDepths;
};

std::optional<FlowGraph> FlowGraph::analyze(const Function &function, Diagnostics &diagnostics) {
  std::optional<FlowGraph> graph;
  guarded(diagnostics, [&] { graph = FlowGraph(std::make_unique<State>(function)); });
  return graph;
}

FlowGraph::FlowGraph(std::unique_ptr<State> state) : state_(std::move(state)) {}
FlowGraph::FlowGraph(FlowGraph &&) noexcept = default;
FlowGraph &FlowGraph::operator=(FlowGraph &&) noexcept = default;
FlowGraph::~FlowGraph() = default;

std::span<Block *const> FlowGraph::blocks() const { return state_->cfg.blocks(); }

std::span<Block *const> FlowGraph::predecessors(const Block *block) const {
  return state_->cfg.predecessors(block);
}

std::span<Block *const> FlowGraph::successors(const Block *block) const {
  return state_->cfg.successors(block);
}

bool FlowGraph::isReachable(const Block *block) const { return state_->cfg.isReachable(block); }

Block *FlowGraph::immediateDominator(const Block *block) const {
  return state_->dominance.immediateDominator(block);
}

bool FlowGraph::dominates(const Block *above, const Block *below) const {
  return state_->dominance.dominates(above, below);
}

Loop *FlowGraph::loop(const Block *block) const { return state_->cfg.loop(block); }

unsigned FlowGraph::loopDepth(const Block *block) const {
  return state_->loopDepths[state_->cfg.position(block)];
}

} // namespace spirnir
