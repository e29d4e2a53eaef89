// Small steps that the lowering passes share.
#pragma once

#include "analysis/InstrTable.h"
#include "analysis/memory/VariableAccesses.h"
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
inline bool isAccessOrInterpolation(Intrinsic op) {
  return op == Intrinsic::store_deref || isLoadOrInterpolation(op);
}

/// The barycentric weights for a load or interpolation of an input with these qualifiers.
Instr *buildWeights(Builder &builder, const IntrinsicInstr *access, Flags<IoFlag> flags,
                    Interpolation interpolation);

/// The steps that lead to `deref`, taken from another variable of the same shape.
DerefInstr *rebuildPath(Builder &builder, DerefInstr *deref, Variable *variable);

/// The same op with the same sources, attributes and flags. A size or count of 0 stays as it is.
IntrinsicInstr *cloneIntrinsic(Builder &builder, const IntrinsicInstr *original,
                               unsigned bitSize = 0, unsigned numComponents = 0);

/// Hands on whether a pass that adds code made progress. Fails if it grew the shader past a limit.
bool checkGrowth(const Shader &shader, bool progress);

/// As rewriteInstrs(), for such a pass.
template <class Visitor> bool lowerInstrs(Shader &shader, Visitor &&visit) {
  return checkGrowth(shader, rewriteInstrs(shader, visit));
}

/// As runOnFunctions(), for such a pass.
template <class FunctionPass> bool lowerFunctions(Shader &shader, FunctionPass &&pass) {
  return checkGrowth(shader, runOnFunctions(shader, pass));
}

} // namespace spirnir
