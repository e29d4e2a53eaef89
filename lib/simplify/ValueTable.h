// The values seen so far in a forward walk, for finding common subexpressions.
#pragma once

#include "analysis/Cfg.h"
#include "analysis/Mobility.h"

namespace spirnir {

/// Whether they do the same with the same sources. Memory may change between the two.
bool sameValue(const Instr *a, const Instr *b);

class ValueTable {
public:
  static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;

  ValueTable(const Function &function, const Dominance &dominance, Arena &scratch);

  void enterBlock() { ++epoch_; }
  /// Is shown the instructions of reachable blocks in program order, every one with an effect
  /// included. Returns an earlier one that can stand for it, or else the instruction itself.
  Instr *number(Instr *instr);
  /// The same, for a caller that already knows the class.
  inline Instr *number(AluInstr *alu);
  inline Instr *number(DerefInstr *deref);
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

  inline Instr *findOrAdd(Instr *instr, uint64_t contents, uint32_t epoch = kTimeless);
  [[gnu::noinline]] Instr *search(Instr *instr, Bucket &bucket, uint32_t bit, uint32_t epoch);
  Instr *add(Instr *instr, Bucket &bucket, uint32_t bit, uint32_t epoch) {
    entries_[numEntries_++] = {instr, bucket.first, epoch};
    bucket = {numEntries_, bucket.hashes | bit};
    return instr;
  }
  [[gnu::noinline]] Instr *numberAny(IntrinsicInstr *intrinsic);

  const Dominance &dominance_;
  Arena &scratch_;
  Stage stage_;
  std::span<Bucket> buckets_;
  std::span<Entry> entries_;
  uint32_t numEntries_ = 0;
  /// Counts the stretches of code that hold neither control flow nor an effect. What depends on
  /// memory or on other invocations is the same only within one.
  uint32_t epoch_ = kTimeless;
};

// Most instructions are the first of their kind. The bits say so by a branch that is predictable,
// which whether the bucket is empty would not be. With all else out of line, that case needs no
// register saved.
[[gnu::always_inline]] inline Instr *ValueTable::findOrAdd(Instr *instr, uint64_t contents,
                                                           uint32_t epoch) {
  uint64_t hash = (contents + epoch) * kMultiplier >> 32;
  Bucket &bucket = buckets_[hash * buckets_.size() >> 32];
  uint32_t bit = 1U << hash % 32;
  if ((bucket.hashes & bit) || numEntries_ == entries_.size()) [[unlikely]]
    return search(instr, bucket, bit, epoch);
  return add(instr, bucket, bit, epoch);
}

// The order of the sources is left out, for the ops that are commutative. One source counts twice,
// which spares a branch.
Instr *ValueTable::number(AluInstr *alu) {
  auto hashOf = [](const Use &use) {
    return (uint64_t{use.value()->index()} * 8 + use.swizzle()[0]) * 2 + kMultiplier;
  };
  uint64_t hash = hashOf(alu->use(0)) * hashOf(alu->srcs().back());
  for (unsigned i = 2; i < alu->numSrcs(); ++i)
    hash *= hashOf(alu->use(i - 1));
  return findOrAdd(alu, hash + static_cast<uint64_t>(alu->op()));
}

Instr *ValueTable::number(DerefInstr *deref) {
  if (deref->numSrcs() == 0)
    return findOrAdd(deref, ~uint64_t{deref->variable()->index()});
  uint32_t step = deref->numSrcs() > 1 ? deref->arrayIndex()->index() : deref->member();
  return findOrAdd(deref, (deref->src(0)->index() + uint64_t{1}) * kMultiplier + step);
}

} // namespace spirnir
