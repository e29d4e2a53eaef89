// A random graph of blocks with no structure, as an OpenCL kernel may have: most are irreducible.
//
// Each block mixes its number, its phis and its dominator's latest result into a word, which
// decides where the invocation goes next. So the last word tells the whole path. Graph.cpp draws a
// graph and walks it, and Kernel.cpp writes it as a module.
#pragma once

#include "../Program.h"

namespace spirnir::stress {

struct GraphBlock {
  /// None returns, two are a conditional branch, and more are a switch. They may repeat.
  std::vector<uint32_t> successors;
  /// Each once, and only those that are reached.
  std::vector<uint32_t> predecessors;
  /// One of the blocks that dominate it; the first block has itself.
  uint32_t dominator = 0;
  bool isReached = false;
  /// Which phis it has besides the word, so that the blocks of one cycle differ.
  bool takesSecondWord = false, takesLong = false;
  /// It counts the invocations that are there together. Then it goes to its first successor until
  /// it has run kRounds times, and to its second after that.
  bool isBarrier = false;
};

struct Graph {
  static constexpr uint32_t kRounds = 2, kMultiplier = 0x9e3779b1, kChoiceShift = 20;
  std::vector<GraphBlock> blocks;
};

Graph drawGraph(Random &random, uint32_t numBlocks);
/// Each block goes to the next or to any other, so nearly all of them are entries of one cycle.
Graph drawTangle(uint32_t numBlocks);

using LastWords = std::array<uint32_t, kLanes>;
/// Empty if an invocation runs too long.
std::optional<LastWords> walk(const Graph &graph);

/// The kernel has kLanes work-items, and one argument: where to store their last words.
std::vector<uint32_t> encodeKernel(const Graph &graph);

} // namespace spirnir::stress
