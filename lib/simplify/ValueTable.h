// The values seen so far in a forward walk, for finding common subexpressions.
#pragma once

#include "analysis/Cfg.h"
#include "analysis/Mobility.h"

namespace spirnir {

/// Whether they do the same with the same sources. Memory may change between the two.
bool sameValue(const Instr *a, const Instr *b);

class ValueTable {
public:
  ValueTable(const Function &function, const Dominance &dominance, Arena &scratch);

  void enterBlock() { ++epoch_; }
  /// Is shown the instructions of reachable blocks in program order, every one with an effect
  /// included. Returns an earlier one that can stand for it, or else the instruction itself.
  Instr *number(Instr *instr);
  /// The same, for a caller that already knows the class.
  Instr *number(AluInstr *alu);
  Instr *number(DerefInstr *deref);
  Instr *number(IntrinsicInstr *intrinsic);
  Instr *number(LoadConstInstr *constant);

private:
  struct Entry {
    Instr *instr;
    uint32_t next; ///< As Bucket::first.
    uint32_t epoch;
  };
  struct Bucket {
    uint32_t first;  ///< The entry's place plus one, or 0.
    uint32_t hashes; ///< A bit for each entry, chosen by its hash.
  };
  static constexpr uint32_t kTimeless = 0;

  Instr *find(Instr *instr, uint32_t first, uint32_t epoch);
  Instr *findOrAdd(Instr *instr, uint64_t contents, uint32_t epoch = kTimeless);

  const Dominance &dominance_;
  Stage stage_;
  std::span<Bucket> buckets_;
  ArenaVector<Entry> entries_;
  /// Counts the stretches of code that hold neither control flow nor an effect. What depends on
  /// memory or on other invocations is the same only within one.
  uint32_t epoch_ = kTimeless;
};

} // namespace spirnir
