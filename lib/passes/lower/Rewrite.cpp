#include "passes/lower/Rewrite.h"

#include <llvm/ADT/SmallVector.h>

namespace spirnir {

void inherit(IntrinsicInstr *to, const IntrinsicInstr *from) {
  const IntrinsicInfo &entry = info(from->op());
  for (unsigned i = 0; i < entry.numAttrs; ++i)
    to->setAttr(entry.attrs[i], from->attrs()[i]);
  to->setFlags(from->flags());
}

bool continuesChain(const Use &use, Mode mode) {
  const auto *deref = dyn_cast<DerefInstr>(use.user());
  return deref && use.position() == 0 && deref->mode() == mode;
}

Instr *addScaled(Builder &builder, Instr *sum, Instr *index, uint64_t scale) {
  Instr *term = scale == 1 ? index : builder.imul(index, builder.immInt(scale, index->bitSize()));
  return sum ? builder.iadd(sum, term) : term;
}

bool isLoadOrInterpolation(Intrinsic op) {
  using enum Intrinsic;
  return op == load_deref || op == interp_deref_at_centroid || op == interp_deref_at_sample ||
         op == interp_deref_at_offset || op == interp_deref_at_vertex;
}

Instr *buildWeights(Builder &builder, const IntrinsicInstr *access, Flags<IoFlag> flags,
                    Interpolation interpolation) {
  using enum Intrinsic;
  if (access->op() == interp_deref_at_sample)
    return builder.intrinsic(load_barycentric_at_sample, {access->src(1)}, {interpolation});
  if (access->op() == interp_deref_at_offset)
    return builder.intrinsic(load_barycentric_at_offset, {access->src(1)}, {interpolation});
  if (access->op() == interp_deref_at_centroid)
    flags = IoFlag::Centroid;
  Intrinsic op = flags.has(IoFlag::Sample)     ? load_barycentric_sample
                 : flags.has(IoFlag::Centroid) ? load_barycentric_centroid
                                               : load_barycentric_pixel;
  return builder.intrinsic(op, {}, {interpolation});
}

DerefInstr *rebuildPath(Builder &builder, DerefInstr *deref, Variable *variable) {
  DerefInstr *copy = builder.derefVar(variable);
  for (const DerefInstr *step : pathTo(deref))
    copy = builder.derefLike(step, copy, step->numSrcs() > 1 ? step->arrayIndex() : nullptr);
  return copy;
}

IntrinsicInstr *cloneIntrinsic(Builder &builder, const IntrinsicInstr *original, unsigned bitSize,
                               unsigned numComponents) {
  llvm::SmallVector<Instr *, 4> srcs;
  for (const Use &use : original->srcs())
    srcs.push_back(use.value());
  IntrinsicInstr *copy =
      builder.intrinsic(original->op(), srcs, {}, bitSize ? bitSize : original->bitSize(),
                        numComponents ? numComponents : original->numComponents());
  inherit(copy, original);
  return copy;
}

bool checkGrowth(const Shader &shader, bool progress) {
  if (!progress)
    return false;
  checkInstructionLimit(shader);
  Scratch<1024> scratch(shader.limits().memoryBytes);
  for (const Function *function : shader.functions())
    checkNestingLimit(*function, scratch);
  return true;
}

} // namespace spirnir
