// convert_from_ssa: each phi becomes a register, which its predecessors store and its block loads.
//
// A load gives an SSA value, and nothing else reads the register. So phis that swap their values or
// outlive a back edge need no care, and a store that also runs on another path does no harm.
#include "analysis/DivergenceAnalysis.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"

namespace spirnir {
namespace {

bool convertFunction(Function &function) {
  Divergence divergence = analyzeDivergence(function);
  Scratch<> scratch(function.shader().limits().memoryBytes);
  ArenaVector<PhiInstr *> phis(scratch);
  for (Block *block : function.blocks())
    for (Instr *instr : block->instrs())
      if (auto *phi = dyn_cast<PhiInstr>(instr))
        phis.push(phi);

  Builder builder(function);
  Instr *lastDeclaration = nullptr;
  for (PhiInstr *phi : phis) {
    builder.setWordOffset(phi->wordOffset());
    builder.setCursor(lastDeclaration ? Cursor::after(lastDeclaration)
                                      : Cursor::atStart(function.startBlock()));
    Instr *reg = lastDeclaration =
        builder.intrinsic(Intrinsic::decl_reg, {},
                          {phi->numComponents(), phi->bitSize(), divergence.isDivergent(*phi)});
    for (unsigned i = 0; i < phi->numSrcs(); ++i) {
      if (isa<UndefInstr>(phi->src(i)))
        continue;
      builder.setCursor(beforeLeaving(phi->predecessor(i)));
      builder.intrinsic(Intrinsic::store_reg, {phi->src(i), reg});
    }
    builder.setCursorBefore(phi);
    Instr *load =
        builder.intrinsic(Intrinsic::load_reg, {reg}, {}, phi->bitSize(), phi->numComponents());
    load->setFlags(phi->flags());
    replaceInstr(phi, load);
  }
  return !phis.empty();
}

} // namespace

bool convertFromSsa(Shader &shader) { return lowerFunctions(shader, convertFunction); }

} // namespace spirnir
