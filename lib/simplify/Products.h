// Finds, in the sums of products that matrices have been taken apart into, a matrix product that
// only multiplies a vector. (P·V)·v takes four times the work of P·(V·v).
//
// A component of the result is Σⱼ (Σₖ Pₖ·Vₖⱼ)·vⱼ, and becomes Σₖ Pₖ·(Σⱼ Vₖⱼ·vⱼ). That is as long,
// but its inner sums are the same for every component, so value numbering keeps them once.
#pragma once

#include "ir/OpTraits.h"
#include "simplify/Freedom.h"
#include "spirnir/Builder.h"
#include "support/Scratch.h"

#include <llvm/ADT/SmallVector.h>

namespace spirnir {

/// A term of a sum. A null factor is 1.
struct Product {
  AluSrc first, second;
};
using Sum = llvm::SmallVector<Product, 8>;

struct RegroupedSum {
  struct Group {
    AluSrc factor; ///< Pₖ
    Sum sum;       ///< Σⱼ Vₖⱼ·vⱼ
  };
  llvm::SmallVector<Group, 4> groups;
  Sum rest;
  Flags<InstrFlag> flags;
};

inline bool isSum(const Instr *instr) {
  const auto *alu = dyn_cast<AluInstr>(instr);
  return alu && (alu->op() == AluOp::fadd || alu->op() == AluOp::ffma_weak);
}

/// Whether it is a whole sum, and not the start of a longer one.
inline bool endsSum(const AluInstr &alu) {
  if (!isSum(&alu))
    return false;
  const Use *use = alu.firstUse();
  if (use->next())
    return true;
  // A vec that the walk has not come to yet may still stand between the two.
  if (has(use->user(), AluTrait::Copy) && use->user()->hasUses())
    use = use->user()->firstUse();
  const Instr *user = use->user();
  return !isSum(user) || (user->numSrcs() == 3 && use->position() != 2);
}

/// A quick test that most sums fail: whether a factor of some term may be a sum of its own.
bool multipliesSum(const AluInstr &root);

/// `keptWhole` has the indices, in order, of the inner sums that earlier regroupings made.
std::optional<RegroupedSum> regroupSum(AluInstr &root, const FloatFreedom &freedom,
                                       std::span<const uint32_t> keptWhole);

} // namespace spirnir
