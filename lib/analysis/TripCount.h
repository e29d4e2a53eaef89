// How often a loop runs at most, found by running it on what is constant.
//
// Each trip follows the branches that constants leave open, and takes every other value as unknown,
// but for its range.
// The loop is over when a trip cannot reach the back edge. This needs no pattern for the counter,
// so floats, shifts, several counters, flags and exits under other ifs are all alike, and what
// wraps around does so here too. It reads only the tree, which may change between two questions.
#pragma once

#include "analysis/values/ValueFacts.h"
#include "ir/Evaluate.h"
#include "spirnir/Shader.h"
#include "support/Scratch.h"

namespace spirnir {

struct TripCount {
  /// How often the header runs at most: for `for (i = 0; i < 4; ++i)`, five times.
  uint32_t headerRuns = 0;
  /// The instructions, over all the trips, that constants neither decide nor skip. An if counts as
  /// several, since it also keeps the code on its two sides apart.
  uint32_t work = 0;
  /// An if of the body itself that is sure to end the last trip, or null; and whether it is sure
  /// not to end any other.
  If *lastTest = nullptr;
  bool isAlwaysDecided = false;
  /// Whether the trip decides an index into a local, which may then need no memory.
  bool indexesLocal = false;
  /// Whether it holds a loop that repeats; and whether the trip decides where such a loop starts
  /// counting, or what it compares with.
  bool holdsLoop = false, steersLoop = false;
};

class TripCounter {
public:
  /// Counting stops past any of these. `effort` is the blocks and instructions looked at.
  struct Bounds {
    uint32_t headerRuns, work, effort;
  };

  TripCounter(const Function &function, Arena &scratch);

  /// Empty if constants do not end the loop within the bounds.
  std::optional<TripCount> count(const Loop &loop, Bounds bounds);

private:
  struct Known {
    const Instr *instr;
    Components value;
  };
  struct BlockState {
    uint32_t reachedIn = 0;    ///< The latest trip that may run it.
    uint32_t decidedSince = 0; ///< Of the if after it: the first of an unbroken row of trips,
    uint32_t decidedUntil = 0; ///< and the last.
    /// The first trip of the loop for which the rest was worked out.
    uint32_t plannedIn = 0;
    /// Its instructions that depend on the trip, in `steps_`.
    uint32_t firstStep = 0, numSteps = 0;
    uint32_t size = 0, fixedWork = 0; ///< All its instructions, and the work of the others.
  };
  struct InstrState {
    uint32_t slot = 0;           ///< In `known_`; stale unless that agrees.
    uint32_t mayBeDecidedIn = 0; ///< The first trip of the latest loop whose trips may decide it.
  };

  BlockState &state(const Block *block) { return blocks_[block->index()]; }
  bool isReached(const Block *block) { return state(block).reachedIn == trip_; }
  void reach(const Block *block) { state(block).reachedIn = trip_; }

  bool runTrip(const Loop &loop, Bounds bounds);
  /// Most instructions are unknown on every trip. Those are looked at once, here.
  void plan(const Block &block);
  bool dependsOnTrip(const Instr &instr) const;
  void runInstrs(const Block &block);
  void noteUses(const Instr &instr);
  void enter(const Loop &inner);
  void leave(const Block &block, const Loop &loop);
  void branch(If &node, const Loop &loop);
  void carryOver(const Loop &loop, bool firstTrip);

  bool isDecidedByTrip(const Instr *instr) const;
  /// These give the components, or null for a value that is not known. They stay where they are
  /// until the trip ends.
  const uint64_t *valueOf(const Instr *instr) const;
  const uint64_t *join(const PhiInstr &phi, const Block *ignored);
  /// These note the value of the op, if it has one, and say whether it has.
  bool compute(const AluInstr &alu);
  bool computeFromPart(const AluInstr &alu);
  bool compareWithRange(const AluInstr &alu);
  bool learn(const Instr *instr, const uint64_t *value);

  const Function &function_;
  Arena &scratch_;
  FloatControls controls_;
  ValueFacts facts_;
  std::span<BlockState> blocks_;
  std::span<InstrState> instrs_;
  ArenaVector<const Instr *> steps_;
  ArenaVector<Known> known_; ///< In this trip.
  ArenaVector<Known> carried_;
  ArenaVector<const Loop *> open_;

  uint32_t trip_ = 0; ///< Counts on from loop to loop, so that no table is ever cleared.
  uint32_t firstTrip_ = 0;
  uint32_t effort_ = 0;
  bool repeats_ = false, decidedAny_ = false;
  TripCount result_;
};

} // namespace spirnir
