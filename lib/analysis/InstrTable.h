// A side table for the few instructions that a walk has something to say about.
#pragma once

#include "spirnir/Shader.h"
#include "support/Scratch.h"

namespace spirnir {

/// A fact about some of the instructions that a function had when the table was made.
template <class T> class InstrTable {
public:
  InstrTable(const Function &function, Arena &scratch)
      : scratch_(scratch), facts_(scratch.filled<T *>(function.numInstrIndices())),
        instrs_(scratch) {}

  /// Null when there is none.
  const T *find(const Instr *instr) const {
    return instr && instr->index() < facts_.size() ? facts_[instr->index()] : nullptr;
  }
  const T &add(Instr *instr, const T &fact) {
    instrs_.push(instr);
    return *(facts_[instr->index()] = scratch_.make<T>(fact));
  }
  /// Erases those that have a fact and no use left, the last added first. Says if there were any.
  bool eraseUnused() {
    bool erased = false;
    while (!instrs_.empty())
      if (Instr *instr = instrs_.pop(); !instr->hasUses()) {
        instr->erase();
        erased = true;
      }
    return erased;
  }

private:
  Arena &scratch_;
  std::span<T *> facts_;
  ArenaVector<Instr *> instrs_;
};

} // namespace spirnir
