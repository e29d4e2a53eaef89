// Loads and stores. Aggregates go one vector at a time.
#include "translate/memory/Memory.h"
#include "translate/declare/ConstantOperands.h"
#include "translate/memory/KernelLeaves.h"
#include "translate/memory/Pointers.h"
#include "translate/values/Walk.h"
#include "verify/Verifier.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

/// Fails unless the pointer leads to something that a leaf of this type can be moved to or from.
void checkPointee(Context &ctx, const Pointer &pointer, const SpvType &type) {
  const Type *held = pointer.block ? nullptr : pointer.deref->type();
  if (held && pointer.index)
    held = held->element();
  bool isValue = type.is(Kind::Scalar) || type.is(Kind::Vector) || type.is(Kind::Pointer);
  bool fits = held && (isValue ? held->isValue() && held->bitSize() == type.shape.bitSize &&
                                     held->numComponents() == type.shape.components
                               : type.isLeaf() &&
                                     (held == type.simple() || (held->is(TypeKind::Pointer) &&
                                                                held->element() == type.simple())));
  if (!fits) [[unlikely]]
    fail("the pointer does not lead to a value of type ", ctx.describe(type.id));
}

Instr *elementIndex(Context &ctx, const Pointer &pointer) {
  return ctx.builder.convert(pointer.index, ScalarKind::Uint, ScalarKind::Uint, 32);
}

Instr *loadLeaf(Context &ctx, const Pointer &from, const SpvType &type, MemoryAccess memory) {
  if (differsInMemory(ctx, type)) [[unlikely]]
    return loadNarrowLeaf(ctx, from, type, memory);
  checkPointee(ctx, from, type);
  Builder &builder = ctx.builder;
  Flags<Access> access = accessOf(from) | memory.access;
  if (type.is(Kind::Handle) && !from.deref->type()->is(TypeKind::Pointer))
    return from.deref;
  if (type.is(Kind::Stored))
    return copyStored(ctx, from.deref, access);
  if (!from.index)
    return builder.load(from.deref, access, memory.alignment, memory.scope);
  ctx.values.result.keepOperandsPrecise();
  if (from.deref->type()->is(TypeKind::Vector))
    return builder.extractComponent(builder.load(from.deref, access, 0, memory.scope), from.index);
  return builder.intrinsic(Intrinsic::cmat_extract, {from.deref, elementIndex(ctx, from)}, {},
                           type.shape.bitSize);
}

void storeComponent(Context &ctx, const Pointer &to, Instr *scalar, Flags<Access> access) {
  Builder &builder = ctx.builder;
  const Type *whole = to.deref->type();
  if (!whole->is(TypeKind::Vector)) {
    builder.intrinsic(Intrinsic::cmat_insert, {to.deref, scalar, to.deref, elementIndex(ctx, to)});
  } else if (auto *known = dyn_cast<LoadConstInstr>(to.index)) {
    // A store outside the vector is undefined, and is dropped.
    if (known->value() < whole->length())
      builder.store(to.deref, builder.materialize({scalar, Swizzle::splat(0), whole->length()}),
                    1U << known->value(), access);
  } else {
    builder.store(to.deref,
                  builder.insertComponent(builder.load(to.deref, access), scalar, to.index), 0xf,
                  access);
  }
}

void storeLeaf(Context &ctx, const Pointer &to, Instr *value, const SpvType &type,
               MemoryAccess memory) {
  if (differsInMemory(ctx, type)) [[unlikely]]
    return storeNarrowLeaf(ctx, to, value, type, memory);
  checkPointee(ctx, to, type);
  if (isReadOnly(to.deref->mode()) ||
      (type.is(Kind::Handle) && !to.deref->type()->is(TypeKind::Pointer))) [[unlikely]]
    fail("memory of mode ", to.deref->mode(), " and type ", ctx.describe(type.id),
         " cannot be written");
  Flags<Access> access = accessOf(to) | memory.access;
  if (type.is(Kind::Stored))
    checkInstr(*ctx.builder.intrinsic(Intrinsic::copy_deref, {to.deref, value}, {access}),
               ctx.builder.function());
  else if (to.index)
    storeComponent(ctx, to, value, access.without(Access::MakeAvailable));
  else
    ctx.builder.store(to.deref, value, 0xf, access, memory.alignment, memory.scope);
}

/// Of the whole alignment, all that is sure for one of its leaves is that of its scalars.
MemoryAccess forLeaf(MemoryAccess whole, const SpvType &leaf) {
  whole.alignment = std::min<uint32_t>(whole.alignment, leaf.shape.bitSize / 8);
  return whole;
}

/// By far the commonest aggregate, whose columns are all alike.
Part loadMatrix(Context &ctx, const Pointer &from, const SpvType &type, MemoryAccess memory) {
  ctx.values.expand(type.weight);
  Flags<Access> access = accessOf(from) | memory.access;
  Part columns[4];
  for (uint32_t i = 0; i < type.length; ++i) {
    DerefInstr *column = ctx.builder.derefArray(from.deref, ctx.prologue.imm(i));
    if (i == 0)
      checkPointee(ctx, {.deref = column}, *type.element);
    Instr *value = ctx.builder.load(column, access, memory.alignment, memory.scope);
    value->setFlags(ctx.values.result.flags() & InstrFlag::RelaxedPrecision);
    columns[i] = value;
  }
  return Part::tree(ctx.scratch, {columns, type.length});
}

MemoryAccess memoryAccessAt(Context &ctx, Instruction inst, uint32_t operand) {
  return inst.has(operand) ? readMemoryAccess(ctx, inst, operand) : MemoryAccess();
}

} // namespace

MemoryAccess readMemoryAccess(Context &ctx, Instruction inst, uint32_t &operand) {
  namespace Bit = spv::MemoryAccess;
  MemoryAccess memory;
  if (!inst.has(operand))
    return memory;
  uint32_t mask = inst[operand++];
  constexpr std::pair<uint32_t, Access> kFlags[] = {
      {Bit::Volatile, Access::Volatile},
      {Bit::Nontemporal, Access::NonTemporal},
      {Bit::MakePointerAvailable, Access::MakeAvailable},
      {Bit::MakePointerVisible, Access::MakeVisible},
      {Bit::NonPrivatePointer, Access::NonPrivate}};
  if (mask >= Bit::NonPrivatePointer * 2)
    fail("the memory operands ", mask, " are not supported");
  for (auto [bit, flag] : kFlags)
    if (mask & bit)
      memory.access |= flag;
  if (mask & Bit::Aligned) {
    memory.alignment = inst[operand++];
    if (!std::has_single_bit(memory.alignment)) {
      // A multiple of 12 is one of 4, and 0 says nothing.
      uint32_t given = std::exchange(memory.alignment, memory.alignment & -memory.alignment);
      ctx.warn(inst, "the alignment ", given, " is not a power of two, and ",
               given ? concat("is taken as ", memory.alignment) : "is ignored");
    }
  }
  for (uint32_t bit : {Bit::MakePointerAvailable, Bit::MakePointerVisible})
    if (mask & bit)
      memory.scope = std::max(memory.scope, readScope(ctx, inst[operand++]));
  return memory;
}

Part load(Context &ctx, const Pointer &from, const SpvType &type, MemoryAccess memory) {
  if (!type.isTree())
    return loadLeaf(ctx, from, type, memory);
  if (type.is(Kind::Matrix) && from.deref && !from.index &&
      from.deref->type()->is(TypeKind::Matrix))
    return loadMatrix(ctx, from, type, forLeaf(memory, *type.element));
  return mapLeaves(
      ctx, type, from, [&](Pointer at, uint32_t index) { return step(ctx, at, index); },
      [&](Pointer at, const SpvType &leaf) {
        Instr *value = loadLeaf(ctx, at, leaf, forLeaf(memory, leaf));
        if (leaf.shape.number > Number::Bool)
          value->setFlags(value->flags() |
                          (ctx.values.result.flags() & InstrFlag::RelaxedPrecision));
        return value;
      });
}

void store(Context &ctx, const Pointer &to, Part value, const SpvType &type, MemoryAccess memory) {
  if (!type.isTree())
    return storeLeaf(ctx, to, value.isInstr() ? value.instr() : ctx.values.leaf(value, type), type,
                     memory);
  struct Place {
    Pointer pointer;
    Part value;
  };
  forEachLeaf(
      ctx, type, Place{to, value},
      [&](Place at, uint32_t index) {
        return Place{step(ctx, at.pointer, index), at.value.element(index)};
      },
      [&](Place at, const SpvType &leaf) {
        storeLeaf(ctx, at.pointer, ctx.values.leaf(at.value, leaf), leaf, forLeaf(memory, leaf));
      });
}

DerefInstr *copyStored(Context &ctx, DerefInstr *from, Flags<Access> access) {
  DerefInstr *copy = ctx.prologue.local(from->type(), "");
  checkInstr(*ctx.builder.intrinsic(Intrinsic::copy_deref, {copy, from}, {Flags<Access>(), access}),
             ctx.builder.function());
  return copy;
}

namespace {

/// The deref, where a pointer is just that and leads to exactly the given type, which has no parts.
/// Most loads and stores are of this kind, and need none of the general work.
[[gnu::always_inline]] inline DerefInstr *derefOfSimple(Context &ctx, const Value &pointer,
                                                        const SpvType &type) {
  if (pointer.type->element != &type || !pointer.type->is(Kind::Pointer))
    return nullptr;
  DerefInstr *deref = plainDeref(ctx, pointer);
  return deref && deref->type() == type.simple() && deref->flags().empty() ? deref : nullptr;
}

/// The next commonest: one that leads to a component of a vector, of exactly the given type.
const Pointer *componentOfSimple(const Value &pointer, const SpvType &type) {
  const auto *node = pointer.part.as<PointerNode>();
  if (!node || pointer.type->element != &type || type.shape.number < Number::Bool)
    return nullptr;
  const DerefInstr *vector = node->pointer.deref;
  return vector && node->pointer.index && vector->flags().empty() &&
                 vector->type()->is(TypeKind::Vector) && vector->type()->element() == type.simple()
             ? &node->pointer
             : nullptr;
}

[[gnu::noinline]] void translateAnyLoad(Context &ctx, Instruction inst, const Value &pointer,
                                        const SpvType &type) {
  if (const Pointer *component = componentOfSimple(pointer, type);
      component && !inst.has(3) && ctx.values.result.flags().empty())
    return ctx.values.defineAs(
        inst, type,
        ctx.builder.extractComponent(ctx.builder.load(component->deref, component->access),
                                     component->index));
  Pointer from = pointerOperand(ctx, inst, 2, type);
  MemoryAccess memory = memoryAccessAt(ctx, inst, 3);
  if (ctx.isKernel() && ctx.values.typeOf(inst, 2).storage == spv::StorageClass::UniformConstant)
    memory.access |= Access::NonWritable | Access::Restrict;
  if (ctx.values.result.flags().has(InstrFlag::NonUniform) && from.deref &&
      (from.deref->mode() == Mode::Ubo || from.deref->mode() == Mode::Ssbo))
    memory.access |= Access::NonUniform;
  ctx.values.define(inst, load(ctx, from, type, memory),
                    type.is(Kind::Handle) ? from.access : Flags<Access>());
}

[[gnu::noinline]] void translateAnyStore(Context &ctx, Instruction inst, const Value &pointer,
                                         const Value &value) {
  if (const Pointer *component = componentOfSimple(pointer, *value.type);
      component && !inst.has(2) && !isReadOnly(component->deref->mode()))
    return storeComponent(ctx, *component, ctx.values.leaf(value), component->access);
  Pointer to = pointerOperand(ctx, inst, 0, *value.type);
  if (value.type->isTree() && to.deref && !inst.has(2) && ctx.tables.copy(to.deref, inst[1]))
    return;
  store(ctx, to, value.part, *value.type, memoryAccessAt(ctx, inst, 2));
  if ((value.type->holds & SpvType::Descriptor) && !ctx.isKernel())
    ctx.warn(inst, ctx.describe(inst[1]),
             " is or holds an image, a sampler or an acceleration structure, which "
             "must not be stored (VUID-StandaloneSpirv-OpTypeImage-06924); a pointer to its "
             "descriptor is");
}

} // namespace

// With all but the general cases inlined, a translation takes 0.8% fewer instructions.
[[gnu::flatten]] void translateLoad(Context &ctx, Instruction inst) {
  const Value &pointer = ctx.values[inst.required(2)];
  const SpvType &type = ctx.types.result(inst);
  bool isSimple = type.shape.number >= Number::Bool || type.is(Kind::Handle);
  DerefInstr *deref = isSimple ? derefOfSimple(ctx, pointer, type) : nullptr;
  if (!deref || inst.has(3) || ctx.values.result.flags().has(InstrFlag::NonUniform))
    return translateAnyLoad(ctx, inst, pointer, type);
  if (type.is(Kind::Handle))
    return ctx.values.defineAs(inst, type, deref, pointer.access);
  ctx.values.defineAs(inst, type, ctx.builder.load(deref, pointer.access));
}

[[gnu::flatten]] void translateStore(Context &ctx, Instruction inst) {
  const Value &value = ctx.values[inst.required(1)];
  const Value &pointer = ctx.values[inst.required(0)];
  DerefInstr *deref =
      value.type->shape.number >= Number::Bool ? derefOfSimple(ctx, pointer, *value.type) : nullptr;
  if (!deref || inst.has(2) || isReadOnly(deref->mode()))
    return translateAnyStore(ctx, inst, pointer, value);
  ctx.builder.store(deref, ctx.values.leaf(value), 0xf, pointer.access);
}

} // namespace spirnir::translator
