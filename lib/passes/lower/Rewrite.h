// Small steps that the lowering passes share.
#pragma once

#include "passes/DriverPasses.h"
#include "passes/Edit.h"
#include "spirnir/Passes.h"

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

/// Gives `to` the flags of `from`, and the attributes that both have.
void inherit(IntrinsicInstr *to, const IntrinsicInstr *from);

/// Whether the use is as the parent of a deref of the same mode.
bool continuesChain(const Use &use, Mode mode);

/// The index of an array deref, in the given size.
inline Instr *arrayIndexAs(Builder &builder, const DerefInstr *deref, unsigned bitSize = 32) {
  return builder.convert(deref->arrayIndex(), ScalarKind::Int, ScalarKind::Int, bitSize);
}

/// sum + index * scale, where a null sum is zero.
Instr *addScaled(Builder &builder, Instr *sum, Instr *index, uint64_t scale);

/// load_deref, or an interp_deref_at_*.
bool isLoadOrInterpolation(Intrinsic op);

/// The barycentric weights for a load or interpolation of an input with these qualifiers.
Instr *buildWeights(Builder &builder, const IntrinsicInstr *access, Flags<IoFlag> flags,
                    Interpolation interpolation);

/// Where to put what must run before control leaves a block. The end of a continue construct must
/// stay bare, so there the place is before its final if, and is on the other path too.
Cursor beforeLeaving(Block *block);

/// Flags, by Variable::index(), each variable with a deref that is used other than by a step of a
/// chain or by an intrinsic that `accepts`.
std::span<bool> findEscapingVariables(const Shader &shader, Arena &scratch,
                                      bool (*accepts)(Intrinsic));

/// As runOnFunctions(), for a pass that adds code: fails if the shader grows past its limits.
template <class FunctionPass> bool lowerFunctions(Shader &shader, FunctionPass &&pass) {
  if (!runOnFunctions(shader, pass))
    return false;
  checkInstructionLimit(shader);
  Scratch<1024> scratch(shader.limits().memoryBytes);
  for (const Function *function : shader.functions())
    checkNestingLimit(*function, scratch);
  return true;
}

} // namespace spirnir
