// Small steps that the lowering passes share.
#pragma once

#include "analysis/InstrTable.h"
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "spirnir/Passes.h"

namespace spirnir {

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
