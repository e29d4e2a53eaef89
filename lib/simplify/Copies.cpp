// ALU ops read through movs and vecs with their swizzles, and any use skips a plain copy.
//
// A flag on a copy is not missed: NonUniform is repeated on the access that needs it, and without
// RelaxedPrecision a value is only more precise.
#include "simplify/Copies.h"

namespace spirnir {
namespace {

/// Where some components of a mov or vec come from; null if from several values.
inline Instr *traceBack(const AluInstr &copy, Swizzle &swizzle, unsigned count) {
  bool isMov = copy.op() == AluOp::mov;
  Instr *origin = copy.src(isMov ? 0 : swizzle[0]);
  Swizzle traced;
  for (unsigned i = 0; i < count; ++i) {
    const Use &use = copy.use(isMov ? 0 : swizzle[i]);
    if (use.value() != origin)
      return nullptr;
    traced.set(i, use.swizzle()[isMov ? swizzle[i] : 0]);
  }
  swizzle = count == 1 ? Swizzle::splat(traced[0]) : traced;
  return origin;
}

} // namespace

bool forwardSource(const AluInstr &alu, Use &use) {
  unsigned count = alu.srcComponents(use.position());
  Instr *value = use.value();
  Swizzle swizzle = use.swizzle();
  // Nearly always, it is one component of a copy of what is no copy.
  if (count == 1) {
    bool isMov = value->numSrcs() == 1;
    const Use &copied = value->use(isMov ? 0 : swizzle[0]);
    if (!isCopy(copied.value())) {
      use.setSwizzle(Swizzle::splat(copied.swizzle()[isMov ? swizzle[0] : 0]));
      use.set(copied.value());
      return true;
    }
  }
  while (Instr *origin =
             isCopy(value) ? traceBack(*cast<AluInstr>(value), swizzle, count) : nullptr)
    value = origin;
  if (value == use.value())
    return false;
  use.set(value);
  use.setSwizzle(swizzle);
  return true;
}

Instr *copiedValue(const AluInstr &alu) {
  unsigned count = alu.numComponents();
  if (alu.src(0)->numComponents() != count)
    return nullptr;
  Swizzle swizzle;
  Instr *origin = traceBack(alu, swizzle, count);
  return swizzle.matches({}, count) ? origin : nullptr;
}

} // namespace spirnir
