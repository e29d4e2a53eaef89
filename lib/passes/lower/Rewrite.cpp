#include "passes/lower/Rewrite.h"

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

std::span<bool> findEscapingVariables(const Shader &shader, Arena &scratch,
                                      bool (*accepts)(Intrinsic)) {
  std::span<bool> escapes = scratch.filled<bool>(shader.numVariables());
  auto isContained = [&](const Use &use) {
    if (use.position() != 0 && !isa<IntrinsicInstr>(use.user()))
      return false;
    if (const auto *step = dyn_cast<DerefInstr>(use.user()))
      return (DerefKind::Array | DerefKind::Struct).has(step->derefKind());
    const auto *access = dyn_cast<IntrinsicInstr>(use.user());
    return access && accepts(access->op()) &&
           info(access->op()).srcs[use.position()].kind == Operand::Kind::Deref;
  };
  for (const Function *function : shader.functions()) {
    std::span<Variable *> roots = scratch.filled<Variable *>(function->numInstrIndices());
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs()) {
        const auto *deref = dyn_cast<DerefInstr>(instr);
        if (!deref || deref->derefKind() == DerefKind::Cast)
          continue;
        Variable *root = deref->parent() ? roots[deref->parent()->index()] : deref->variable();
        roots[deref->index()] = root;
        for (const Use *use : deref->uses())
          if (root && !isContained(*use))
            escapes[root->index()] = true;
      }
  }
  return escapes;
}

} // namespace spirnir
