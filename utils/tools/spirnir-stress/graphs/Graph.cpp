#include "Graph.h"

#include <algorithm>

namespace spirnir::stress {
namespace {

/// Each block from `first` up to `exit` gets a way forward, and perhaps others to anywhere.
void drawEdges(Graph &graph, Random &random, uint32_t first, uint32_t exit, bool mayReturn) {
  // Some graphs have no cycle, and some only short edges.
  bool onlyForward = random.oneIn(6);
  uint32_t reach = random.oneIn(2) ? 4 : exit - first;
  for (uint32_t block = first; block < exit; ++block) {
    auto within = [&](uint32_t lowest) {
      return lowest + random.below(std::min(block + reach, exit) - lowest + 1);
    };
    std::vector<uint32_t> &successors = graph.blocks[block].successors;
    if (mayReturn && block != first && random.oneIn(12))
      continue;
    successors.push_back(random.oneIn(2) ? block + 1 : within(block + 1));
    constexpr unsigned kMoreEdges[] = {0, 0, 1, 1, 1, 1, 2, 4};
    for (unsigned more = random.among(kMoreEdges); more > 0; --more)
      successors.push_back(
          within(onlyForward ? block + 1 : std::max({first + reach, block, reach + 1}) - reach));
    std::swap(successors[0], successors[random.below(successors.size())]);
  }
}

/// Marks what the first block reaches without passing the given one.
std::vector<bool> reachedWithout(const Graph &graph, uint32_t avoided) {
  std::vector<bool> reached(graph.blocks.size());
  for (std::vector<uint32_t> work{0}; !work.empty();) {
    uint32_t block = work.back();
    work.pop_back();
    if (block == avoided || reached[block])
      continue;
    reached[block] = true;
    work.insert(work.end(), graph.blocks[block].successors.begin(),
                graph.blocks[block].successors.end());
  }
  return reached;
}

/// Works out all but the edges.
void complete(Graph &graph, Random &random) {
  auto numBlocks = static_cast<uint32_t>(graph.blocks.size());
  std::vector<bool> reached = reachedWithout(graph, numBlocks);
  for (uint32_t number = 0; number < numBlocks; ++number) {
    GraphBlock &block = graph.blocks[number];
    block.isReached = reached[number];
    block.takesSecondWord = number && random.oneIn(2);
    block.takesLong = number && random.oneIn(3);
    for (uint32_t next : block.successors)
      if (std::vector<uint32_t> &from = graph.blocks[next].predecessors;
          block.isReached && (from.empty() || from.back() != number))
        from.push_back(number);
  }
  // Dominance by its definition. Only an earlier block is taken, as a module must define it first.
  constexpr uint32_t kMostDominators = 32;
  for (uint32_t above = 1; above < std::min(numBlocks, kMostDominators); ++above) {
    reached = reachedWithout(graph, above);
    for (uint32_t below = above + 1; below < numBlocks; ++below)
      if (!reached[below])
        graph.blocks[below].dominator = above;
  }
}

} // namespace

Graph drawGraph(Random &random, uint32_t numBlocks) {
  Graph graph{std::vector<GraphBlock>(numBlocks)};
  if (numBlocks > 4 && random.oneIn(3)) {
    uint32_t barrier = 2 + random.below(numBlocks - 3);
    graph.blocks[0].successors = {1};
    drawEdges(graph, random, 1, barrier, false);
    graph.blocks[barrier] = {.successors = {1, barrier + 1}, .isBarrier = true};
    drawEdges(graph, random, barrier + 1, numBlocks - 1, true);
  } else {
    drawEdges(graph, random, 0, numBlocks - 1, true);
  }

  complete(graph, random);
  return graph;
}

Graph drawTangle(uint32_t numBlocks) {
  Random random(numBlocks);
  Graph graph{std::vector<GraphBlock>(numBlocks)};
  for (uint32_t block = 0; block + 1 < numBlocks; ++block)
    graph.blocks[block].successors = {block + 1, 1 + random.below(numBlocks - 1)};
  complete(graph, random);
  return graph;
}

std::optional<LastWords> walk(const Graph &graph) {
  constexpr unsigned kMostSteps = 300;
  LastWords results{};
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    std::vector<uint32_t> latest(graph.blocks.size());
    uint32_t word = lane, second = 0, round = 0;
    for (uint32_t number = 0, steps = 0;; ++steps) {
      const GraphBlock &block = graph.blocks[number];
      if (steps == kMostSteps)
        return std::nullopt;
      uint32_t sum = word + number + (block.takesSecondWord ? second : 0) +
                     (block.takesLong ? word : 0) + (block.isBarrier ? kLanes : 0);
      second = sum + latest[block.dominator];
      word = latest[number] = (second + 1) * Graph::kMultiplier;
      if (block.successors.empty())
        break;
      number = block.successors[block.isBarrier
                                    ? ++round == Graph::kRounds
                                    : (word >> Graph::kChoiceShift) % block.successors.size()];
    }
    results[lane] = word;
  }
  return results;
}

} // namespace spirnir::stress
