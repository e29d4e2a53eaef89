// What a pass may want to know of a function: its edges, dominance, loop nesting and liveness.
// Divergence.h and ShaderInfo.h have the other analyses.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// A snapshot of a function's blocks. Adding, moving or erasing instructions other than jumps keeps
/// it true; changing control flow, or Function::renumber(), does not. Making it takes linear time,
/// and each question constant time.
class SPIRNIR_API FlowGraph {
public:
  /// The function must verify. Empty after an error.
  static std::optional<FlowGraph> analyze(const Function &function, Diagnostics &diagnostics);
  FlowGraph(FlowGraph &&) noexcept;
  FlowGraph &operator=(FlowGraph &&) noexcept;
  ~FlowGraph();

  /// In program order, where a block comes after all its predecessors but those on back edges.
  std::span<Block *const> blocks() const;
  /// In program order; unreachable ones too.
  std::span<Block *const> predecessors(const Block *block) const;
  /// None after a return, a halt or the function's end. Before an if: then, and else.
  std::span<Block *const> successors(const Block *block) const;
  bool isReachable(const Block *block) const;

  /// Null for the start block and unreachable ones.
  Block *immediateDominator(const Block *block) const;
  /// A block dominates itself, and every block dominates an unreachable one.
  bool dominates(const Block *above, const Block *below) const;

  /// The innermost loop around the block, or null. The next one out is `loop(inner->before())`.
  Loop *loop(const Block *block) const;
  /// How many loops are around it.
  unsigned loopDepth(const Block *block) const;

private:
  struct State;
  explicit FlowGraph(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// A snapshot of which values are still needed at the ends of each block. Any change to the
/// function spoils it. Its size and time grow with the sum of those sets, within
/// Limits::memoryBytes.
///
/// A phi is defined in its block, and uses each source at the end of that predecessor. An if uses
/// its condition in the block before it.
class SPIRNIR_API Liveness {
public:
  /// The function must verify. Empty after an error.
  static std::optional<Liveness> analyze(const Function &function, Diagnostics &diagnostics);
  Liveness(Liveness &&) noexcept;
  Liveness &operator=(Liveness &&) noexcept;
  ~Liveness();

  /// In order of Instr::index(). Both are empty for an unreachable block.
  std::span<Instr *const> liveIn(const Block *block) const;
  std::span<Instr *const> liveOut(const Block *block) const;
  /// In logarithmic time.
  bool isLiveIn(const Instr *value, const Block *block) const;
  bool isLiveOut(const Instr *value, const Block *block) const;

private:
  struct State;
  explicit Liveness(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

} // namespace spirnir
