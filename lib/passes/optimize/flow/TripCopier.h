// Copies a loop's body for one trip after another, less what needs no copy: an op whose sources
// have become constants is its value, and one that repeats the trip before is that trip's.
#pragma once

#include "edit/BodyCloner.h"
#include "ir/Evaluate.h"
#include "support/SparseArray.h"

namespace spirnir {

class TripCopier {
public:
  TripCopier(Function &function, Arena &scratch);

  /// The loop has no continue, so each copy of the body dominates the next.
  void start(const Loop &loop) {
    body_ = &loop.body();
    cloner_.forget();
  }
  BodyCloner &cloner() { return cloner_; }

  /// For the cloner: what stands for this trip's copy of an ALU op or a deref, or null.
  Instr *operator()(const Instr &original);

private:
  bool repeats(const Instr &original, const Instr &earlier) const;
  Instr *fold(const AluInstr &original);

  Function &function_;
  Arena &scratch_;
  FloatControls controls_;
  BodyCloner cloner_;
  const CfList *body_ = nullptr;
  SparseArray<Instr *> words_; ///< The 32-bit scalar constants made so far, by value.
};

} // namespace spirnir
