// The ways out of a loop, and the values that take them.
//
// A value of a loop may be used after it with no phi, as long as it dominates every break. A pass
// that copies the breaks, or defines the value anew for some, first closes the loop over the value:
// its outside uses then take a phi after the loop, which has a source for each break.
#pragma once

#include "passes/optimize/flow/FlowEditor.h"

namespace spirnir {

class LoopExits {
public:
  explicit LoopExits(FlowEditor &editor)
      : editor_(editor), blocks_(editor.scratch()), breaks_(editor.scratch()),
        outside_(editor.scratch()) {}

  /// Turns to a loop. False, after no more work than that, if it has more blocks than the limit.
  bool scan(const Loop &loop, uint32_t maxBlocks);

  /// In program order.
  std::span<Block *const> blocks() const { return blocks_.from(0); }
  std::span<Block *const> breaks() const { return breaks_.from(0); }
  /// Among blocks(); kNone for a block outside the loop.
  uint32_t position(const Block *block) const;

  bool isUsedOutside(const Instr &value) const;
  /// A deref gets no phi, but is built again after the loop: its sources are to be closed after it.
  void close(Instr &value);

private:
  FlowEditor &editor_;
  const Loop *loop_ = nullptr;
  std::span<uint32_t> positions_; ///< By block; stale unless `blocks_` agrees.
  ArenaVector<Block *> blocks_, breaks_;
  ArenaVector<Use *> outside_;
};

} // namespace spirnir
