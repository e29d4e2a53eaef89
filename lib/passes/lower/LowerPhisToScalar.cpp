// lower_phis_to_scalar: a phi for each component, fed by movs in the predecessors. A sparse result,
// whose five components no vecN can gather, stays whole.
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"

namespace spirnir {
namespace {

Instr *componentPhi(Builder &builder, PhiInstr *phi, unsigned component) {
  builder.setCursorBefore(phi);
  PhiInstr *scalar = builder.phi(phi->numSrcs(), phi->bitSize(), 1);
  scalar->setFlags(phi->flags());
  for (unsigned i = 0; i < phi->numSrcs(); ++i) {
    builder.setCursor(beforeLeaving(phi->predecessor(i)));
    Instr *value = isa<UndefInstr>(phi->src(i))
                       ? builder.undef(phi->bitSize(), 1)
                       : builder.materialize(channel(phi->src(i), component));
    scalar->setIncoming(i, phi->predecessor(i), value);
  }
  return scalar;
}

bool scalarizePhis(Builder &builder, Block *block) {
  // Gathering goes before whatever has been added after the phis, which may use what it gathers.
  Instr *firstNonPhi = block->firstNonPhi();
  Instr *last = firstNonPhi ? firstNonPhi->prev() : block->instrs().back();
  bool progress = false;
  for (Instr *instr : block->instrs()) {
    auto *phi = dyn_cast<PhiInstr>(instr);
    if (!phi)
      break;
    unsigned count = phi->numComponents();
    if (count == 1 || count == kMaxComponents)
      continue;
    AluSrc components[4];
    for (unsigned i = 0; i < count; ++i)
      components[i] = componentPhi(builder, phi, i);
    builder.setCursor(Cursor::after(last));
    Instr *gathered = builder.vec({components, count});
    gathered->setFlags(phi->flags());
    replaceInstr(phi, gathered);
    progress = true;
  }
  return progress;
}

} // namespace

bool lowerPhisToScalar(Shader &shader) {
  return lowerFunctions(shader, [](Function &function) {
    Builder builder(function);
    bool progress = false;
    for (Block *block : function.blocks())
      progress |= scalarizePhis(builder, block);
    return progress;
  });
}

} // namespace spirnir
