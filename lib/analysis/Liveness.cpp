// In SSA form a value is live on exactly the paths back from its uses to its definition, so each
// value is followed alone and no fixed point is needed. Taking the values in order of their indices
// leaves every set sorted, and makes its last element tell whether a block was reached already.
#include "analysis/Cfg.h"
#include "spirnir/Analysis.h"
#include "support/Failure.h"

#include <algorithm>

namespace spirnir {

struct Liveness::State {
  using Set = ArenaVector<Instr *>;

  explicit State(const Function &function)
      : memory(function.shader().limits().memoryBytes),
        in(memory.filled<Set>(function.numBlockIndices(), Set(memory))),
        out(memory.filled<Set>(function.numBlockIndices(), Set(memory))) {
    Scratch<> scratch(function.shader().limits().memoryBytes);
    Cfg cfg(function, scratch);
    std::span<Instr *> values = scratch.filled<Instr *>(function.numInstrIndices());
    for (const Block *block : cfg.blocks())
      for (Instr *instr : block->instrs())
        values[instr->index()] = instr;
    ArenaVector<const Block *> work(scratch);
    for (Instr *value : values)
      if (value)
        follow(value, cfg, work);
  }

  static bool add(Set &set, Instr *value) {
    if (!set.empty() && set.back() == value)
      return false;
    set.push(value);
    return true;
  }

  void follow(Instr *value, const Cfg &cfg, ArenaVector<const Block *> &work) {
    auto neededIn = [&](const Block *block, bool atEnd) {
      if (!cfg.isReachable(block))
        return;
      if (atEnd)
        add(out[block->index()], value);
      if (block != value->block() && add(in[block->index()], value))
        work.push(block);
    };
    for (const Use *use : value->uses())
      neededIn(blockOfUse(*use), !use->isCondition() && isa<PhiInstr>(use->user()));
    while (!work.empty())
      for (const Block *predecessor : cfg.predecessors(work.pop()))
        neededIn(predecessor, true);
  }

  Scratch<1024> memory;
  std::span<Set> in, out; ///< By Block::index().
};

std::optional<Liveness> Liveness::analyze(const Function &function, Diagnostics &diagnostics) {
  std::optional<Liveness> liveness;
  guarded(diagnostics, [&] { liveness = Liveness(std::make_unique<State>(function)); });
  return liveness;
}

Liveness::Liveness(std::unique_ptr<State> state) : state_(std::move(state)) {}
Liveness::Liveness(Liveness &&) noexcept = default;
Liveness &Liveness::operator=(Liveness &&) noexcept = default;
Liveness::~Liveness() = default;

std::span<Instr *const> Liveness::liveIn(const Block *block) const {
  return state_->in[block->index()].from(0);
}

std::span<Instr *const> Liveness::liveOut(const Block *block) const {
  return state_->out[block->index()].from(0);
}

bool Liveness::isLiveIn(const Instr *value, const Block *block) const {
  return std::ranges::binary_search(liveIn(block), value->index(), {}, &Instr::index);
}

bool Liveness::isLiveOut(const Instr *value, const Block *block) const {
  return std::ranges::binary_search(liveOut(block), value->index(), {}, &Instr::index);
}

} // namespace spirnir
