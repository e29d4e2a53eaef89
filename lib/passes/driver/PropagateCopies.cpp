// ALU ops read through movs and vecs with their swizzles, and any use skips a plain copy.
//
// A flag on a copy is not missed: NonUniform is repeated on the access that needs it, and without
// RelaxedPrecision a value is only more precise.
#include "passes/DriverPasses.h"
#include "passes/Edit.h"
#include "passes/driver/Simplify.h"
#include "spirnir/Passes.h"

namespace spirnir {
namespace {

bool isCopy(const Instr *instr) {
  static_assert(static_cast<int>(AluOp::mov) == 0 && static_cast<int>(AluOp::vec4) == 3);
  return isa<AluInstr>(instr) && cast<AluInstr>(instr)->op() <= AluOp::vec4;
}

/// Where some components of a mov or vec come from; null if from several values.
Instr *traceBack(const AluInstr &copy, Swizzle &swizzle, unsigned count) {
  bool isMov = copy.op() == AluOp::mov;
  Instr *origin = copy.src(isMov ? 0 : swizzle[0]);
  Swizzle traced;
  for (unsigned i = 0; i < count; ++i) {
    const Use &use = copy.use(isMov ? 0 : swizzle[i]);
    if (use.value() != origin)
      return nullptr;
    traced.lanes[i] = use.swizzle().lanes[isMov ? swizzle[i] : 0];
  }
  swizzle = count == 1 ? Swizzle::splat(traced[0]) : traced;
  return origin;
}

} // namespace

bool forwardSources(AluInstr &alu) {
  bool changed = false;
  for (Use &use : alu.srcs())
    while (isCopy(use.value())) {
      Swizzle swizzle = use.swizzle();
      Instr *origin =
          traceBack(*cast<AluInstr>(use.value()), swizzle, alu.srcComponents(use.position()));
      if (!origin)
        break;
      use.set(origin);
      use.setSwizzle(swizzle);
      changed = true;
    }
  return changed;
}

Instr *copiedValue(const AluInstr &alu) {
  unsigned count = alu.numComponents();
  if (!isCopy(&alu) || alu.src(0)->numComponents() != count)
    return nullptr;
  Swizzle swizzle;
  Instr *origin = traceBack(alu, swizzle, count);
  for (unsigned i = 0; i < count; ++i)
    if (swizzle[i] != i)
      return nullptr;
  return origin;
}

bool propagateCopies(Shader &shader) {
  return rewriteInstrs(shader, [](Builder &, Instr *instr) {
    bool changed = false;
    Instr *original = nullptr;
    if (auto *alu = dyn_cast<AluInstr>(instr)) {
      changed = forwardSources(*alu);
      original = copiedValue(*alu);
    } else if (auto *deref = dyn_cast<DerefInstr>(instr); deref && isRedundantCast(*deref)) {
      original = deref->parent();
    }
    if (original)
      replaceInstr(instr, original);
    return changed || original;
  });
}

} // namespace spirnir
