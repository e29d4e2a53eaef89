#include "passes/lower/math/LowerMath.h"

#include "ir/Evaluate.h"
#include "passes/lower/math/Math.h"
#include "simplify/rules/Rule.h"
#include "support/Failure.h"

namespace spirnir {
namespace {

using formula::Term;
using MathDefinition = Term (*)(AluOp op, Term x, Term y);

template <Term (*Define)(AluOp, Term)> Term ofFirst(AluOp op, Term x, Term /*y*/) {
  return Define(op, x);
}

Term inverseCircular(AluOp op, Term x, Term y) {
  if (op == AluOp::fatan2 || op == AluOp::fatan)
    return angleOf(x, op == AluOp::fatan ? x.real(1) : y);
  const Term otherLeg = squareRoot((1 - x) * (1 + x));
  return op == AluOp::fasin ? angleOf(x, otherLeg) : angleOf(otherLeg, x);
}

/// Null for an op that has none.
MathDefinition mathDefinitionOf(AluOp op) {
  using enum AluOp;
  // clang-format off
  switch (op) {
  case fexp: case fexp2: case fexp10: case fexpm1: return ofFirst<formula::exponential>;
  case flog: case flog2: case flog10: case flog1p: return ofFirst<formula::logarithm>;
  case fsinh: case fcosh: case ftanh:
  case fasinh: case facosh: case fatanh: return ofFirst<formula::hyperbolic>;
  case fpow: case fpown: case frootn: return formula::power;
  case fsin: case fcos: case ftan: case fsinpi: case fcospi: return ofFirst<formula::circular>;
  case fasin: case facos: case fatan: case fatan2: return inverseCircular;
  case fhypot: return [](AluOp, Term x, Term y) { return hypotenuse(x, y); };
  case fmod: case frem: case fremainder: case fremquo: return formula::remainderOf;
  case ferf: case ferfc: return ofFirst<formula::errorFunction>;
  case ftgamma: case flgamma: return ofFirst<formula::gammaFunction>;
  default: return nullptr;
  }
  // clang-format on
}

/// Half floats are worked out as single ones.
Instr *buildDefinition(Builder &builder, const AluInstr &alu, MathDefinition define) {
  Term srcs[2] = {};
  for (unsigned i = 0; i < alu.numSrcs(); ++i) {
    srcs[i] = {&builder, builder.materialize(AluSrc::of(&alu, i))};
    if (srcs[i].bitSize() == 16)
      srcs[i] = srcs[i].resized(32);
  }
  const Term result = define(alu.op(), srcs[0], srcs[1]);
  return (alu.bitSize() == 16 ? result.resized(16) : result).value;
}

} // namespace

bool lowerMath(Shader &shader, const Target &target) {
  const bool isOpenCl = shader.environment() == Environment::OpenCl;
  const size_t limit = shader.limits().instructions;
  size_t added = 0;
  for (Function *function : shader.functions())
    for (Block *block : function->blocks())
      for (Instr *instr = block->instrs().front(), *next = nullptr; instr; instr = next) {
        next = instr->next();
        auto *alu = dyn_cast<AluInstr>(instr);
        const MathDefinition define = alu ? mathDefinitionOf(alu->op()) : nullptr;
        if (!define || target.runs(alu->op(), sharedBitSize(*alu)) ||
            (!isOpenCl && !rules::definitionsOf(alu->op()).empty()))
          continue;
        const uint32_t before = function->numInstrIndices();
        Builder builder(*function);
        builder.setCursorBefore(alu);
        // The error terms are zero in real arithmetic, so nothing may be rearranged.
        builder.setAluFlags(InstrFlag::Exact | InstrFlag::FastMath);
        alu->replaceAllUsesWith(buildDefinition(builder, *alu, define));
        alu->erase();
        added += function->numInstrIndices() - before;
        if (added > limit)
          failLimit("the shader with its math functions defined", "instructions", limit);
      }
  return added != 0;
}

} // namespace spirnir
