#include "simplify/DriverOpRules.h"
#include "spirnir/DriverOps.h"

#include <algorithm>

namespace spirnir {

Instr *simplifyDriverOp(Builder &builder, IntrinsicInstr &instr) {
  const DriverOp &op = *driverOpOf(builder.shader(), &instr);
  if (op.flags.has(DriverOpFlag::Commutative) && instr.src(0)->index() > instr.src(1)->index()) {
    Instr *first = instr.src(0);
    instr.use(0).set(instr.src(1));
    instr.use(1).set(first);
  }
  auto isConstant = [](const Use &use) { return isa<LoadConstInstr>(use.value()); };
  if (!op.evaluate || !std::ranges::all_of(instr.srcs(), isConstant))
    return nullptr;

  uint64_t result[kMaxComponents], srcs[IntrinsicInfo::kMaxSrcs];
  for (unsigned i = 0; i < instr.numComponents(); ++i) {
    for (const Use &use : instr.srcs())
      srcs[use.position()] = cast<LoadConstInstr>(use.value())->value(i);
    result[i] = op.evaluate({srcs, instr.numSrcs()}, attrsOf(op, instr), instr.bitSize());
  }
  builder.setCursorBefore(&instr);
  return builder.constant(instr.bitSize(), {result, instr.numComponents()});
}

} // namespace spirnir
