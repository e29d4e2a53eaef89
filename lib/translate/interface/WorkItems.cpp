// OpenCL's work-item functions, from the IR's system values. All work-groups are of one size.
#include "ir/BuiltIns.h"
#include "translate/Context.h"

namespace spirnir::translator {

Instr *Kernel::systemValue(BuiltIn builtIn) {
  VariableNode *&node = systemValues_.at(static_cast<uint32_t>(builtIn), ctx_.scratch);
  if (!node) {
    const Type *type = Type::get(ScalarKind::Uint, builtIn == BuiltIn::GlobalOffset ? 64 : 32,
                                 typeOfBuiltIn(builtIn).components);
    node = addVariable(Mode::SystemValue, type, name(builtIn));
    node->variable->io().builtIn = builtIn;
  }
  return ctx_.builder.load(ctx_.prologue.derefOf(*node));
}

Instr *Kernel::groupSize() {
  AluSrc size = systemValue(BuiltIn::WorkgroupSize);
  return ctx_.builder.imul(ctx_.builder.imul(size[0], size[1]), size[2]);
}

Instr *Kernel::workItemValue(spv::BuiltIn builtIn, unsigned bitSize) {
  using enum spv::BuiltIn;
  Builder &b = ctx_.builder;
  auto sized = [&](Instr *value) {
    return b.convert(value, ScalarKind::Uint, ScalarKind::Uint, bitSize);
  };
  auto read = [&](BuiltIn value) { return sized(systemValue(value)); };
  auto inItems = [&](BuiltIn groups) {
    Instr *count = read(groups);
    return b.imul(count, read(BuiltIn::WorkgroupSize));
  };
  auto idFromZero = [&] {
    Instr *first = inItems(BuiltIn::WorkgroupId);
    return b.iadd(first, read(BuiltIn::LocalInvocationId));
  };
  switch (builtIn) {
  case WorkDim: return read(BuiltIn::WorkDim);
  case GlobalOffset: return read(BuiltIn::GlobalOffset);
  case NumWorkgroups: return read(BuiltIn::NumWorkgroups);
  case WorkgroupSize:
  case EnqueuedWorkgroupSize: return read(BuiltIn::WorkgroupSize);
  case WorkgroupId: return read(BuiltIn::WorkgroupId);
  case LocalInvocationId: return read(BuiltIn::LocalInvocationId);
  case LocalInvocationIndex: return read(BuiltIn::LocalInvocationIndex);
  case GlobalSize: return inItems(BuiltIn::NumWorkgroups);
  case GlobalInvocationId: {
    Instr *id = idFromZero();
    return b.iadd(id, read(BuiltIn::GlobalOffset));
  }
  case GlobalLinearId: {
    AluSrc id = idFromZero(), size = inItems(BuiltIn::NumWorkgroups);
    Instr *row = b.iadd(b.imul(id[2], size[1]), id[1]);
    return b.iadd(b.imul(row, size[0]), id[0]);
  }
  case NumSubgroups:
  case NumEnqueuedSubgroups: return read(BuiltIn::NumSubgroups);
  case SubgroupId: return read(BuiltIn::SubgroupId);
  case SubgroupLocalInvocationId: return read(BuiltIn::SubgroupLocalInvocationId);
  case SubgroupMaxSize: return read(BuiltIn::SubgroupSize);
  // The last sub-group has only the work-items that are left.
  case SubgroupSize: {
    Instr *full = systemValue(BuiltIn::SubgroupSize);
    Instr *before = b.imul(systemValue(BuiltIn::SubgroupId), full);
    return sized(b.umin(full, b.isub(groupSize(), before)));
  }
  case SubgroupEqMask: return read(BuiltIn::SubgroupEqMask);
  case SubgroupGeMask: return read(BuiltIn::SubgroupGeMask);
  case SubgroupGtMask: return read(BuiltIn::SubgroupGtMask);
  case SubgroupLeMask: return read(BuiltIn::SubgroupLeMask);
  case SubgroupLtMask: return read(BuiltIn::SubgroupLtMask);
  default: fail("the built-in ", spv::describe(builtIn), " is not supported in a kernel");
  }
}

// In SPIR-V the result is undefined, but compilers turn get_global_size(n) into just this.
Instr *Kernel::boundDimension(uint32_t vector, Instr *index, Instr *component) {
  using enum spv::BuiltIn;
  Instruction load = ctx_.module.definition(vector);
  const Decoration *which = load.op() == Op::Load
                                ? ctx_.module.findDecoration(load[2], spv::Decoration::BuiltIn)
                                : nullptr;
  if (!which || ctx_.types.result(load).length != 3)
    return component;
  auto builtIn = static_cast<spv::BuiltIn>(which->operand());
  bool isCount = builtIn == GlobalSize || builtIn == NumWorkgroups || builtIn == WorkgroupSize ||
                 builtIn == EnqueuedWorkgroupSize;
  Instr *isInside = ctx_.builder.ult(index, ctx_.prologue.imm(3, index->bitSize()));
  return ctx_.builder.bcsel(isInside, component, ctx_.prologue.imm(isCount, component->bitSize()));
}

Instr *Kernel::builtIn(const VariableDecl &decl) {
  const Decoration *which = ctx_.module.findDecoration(decl.id, spv::Decoration::BuiltIn);
  Shape shape = decl.pointee->shape;
  if (!which || shape.number != Number::Integer)
    fail("a kernel's input ", ctx_.describe(decl.id), " must be a built-in, and made of integers");
  Instr *value = workItemValue(static_cast<spv::BuiltIn>(which->operand()), shape.bitSize);
  if (!shape.fits(value))
    fail("the built-in ", ctx_.describe(decl.id), " must have ",
         counted(value->numComponents(), "component"));
  return value;
}

} // namespace spirnir::translator
