#include "translate/ops/kernel/KernelPointers.h"
#include "ir/Kernels.h"
#include "translate/memory/Pointers.h"
#include "translate/values/Operands.h"

namespace spirnir::translator {

namespace {

using Kind = SpvType::Kind;
using spv::StorageClass;

const SpvType &pointerType(Context &ctx, const SpvType &type) {
  if (!type.is(Kind::Pointer))
    fail(ctx.describe(type.id), " must be a pointer type");
  return type;
}

Instr *resizeBits(Context &ctx, Instr *value, unsigned bitSize) {
  return ctx.builder.convert(value, ScalarKind::Uint, ScalarKind::Uint, bitSize);
}

Instr *addressOf(Context &ctx, Instruction inst, uint32_t operand) {
  DerefInstr *deref = toDeref(ctx, pointerOperand(ctx, inst, operand));
  return addressBits(ctx.shader) == 32 ? ctx.builder.u2u32(deref) : ctx.builder.mov(deref);
}

/// Defines the result as the pointer with its new type, in the given mode.
void retype(Context &ctx, Instruction inst, const Pointer &pointer, Mode mode) {
  DerefInstr *deref = toDeref(ctx, pointer);
  const Type *pointee = ctx.types.pointee(pointerType(ctx, ctx.types.result(inst)));
  if (deref->type() != pointee || deref->mode() != mode)
    deref = ctx.builder.derefCast(deref, mode, pointee);
  definePointer(ctx, inst, {.deref = deref, .access = pointer.access});
}

void requireGeneric(Context &ctx, const SpvType &generic, const SpvType &specific) {
  StorageClass storage = pointerType(ctx, specific).storage;
  if (pointerType(ctx, generic).storage != StorageClass::Generic ||
      (storage != StorageClass::Function && storage != StorageClass::Workgroup &&
       storage != StorageClass::CrossWorkgroup))
    fail("this cast is between a Generic pointer and one to Function, Workgroup or CrossWorkgroup");
}

Instr *leadsInto(Context &ctx, DerefInstr *pointer, Mode mode) {
  return ctx.builder.intrinsic(Intrinsic::addr_mode_is, {pointer}, {mode});
}

} // namespace

void reinterpretPointer(Context &ctx, Instruction inst) {
  const SpvType &result = ctx.types.result(inst), &source = ctx.values.typeOf(inst, 2);
  bool toPointer = result.is(Kind::Pointer);
  if (toPointer && source.is(Kind::Pointer) && result.storage == source.storage) {
    Pointer pointer = pointerOperand(ctx, inst, 2);
    return retype(ctx, inst, pointer, pointer.deref->mode());
  }
  Shape bits = (toPointer ? source : result).shape;
  if (bits.number < Number::Integer ||
      bits.bitSize * bits.components != static_cast<int>(addressBits(ctx.shader)))
    fail("the bits of ", ctx.describe(source.id), " cannot be read as ", ctx.describe(result.id));
  if (!toPointer)
    return ctx.values.define(inst, ctx.builder.bitcast(addressOf(ctx, inst, 2), bits.bitSize));
  Instr *address = ctx.builder.bitcast(ctx.values.leaf(inst, 2), addressBits(ctx.shader));
  ctx.values.define(inst, resizeBits(ctx, address, kPointerBits));
}

void convertAddress(Context &ctx, Instruction inst) {
  if (inst.op() == Op::ConvertPtrToU)
    return defineInteger(ctx, inst, addressOf(ctx, inst, 2));
  pointerType(ctx, ctx.types.result(inst));
  Instr *address = resizeBits(ctx, ctx.values.integer(inst, 2), addressBits(ctx.shader));
  ctx.values.define(inst, resizeBits(ctx, address, kPointerBits));
}

void translateCastToGeneric(Context &ctx, Instruction inst) {
  requireGeneric(ctx, ctx.types.result(inst), ctx.values.typeOf(inst, 2));
  Pointer pointer = pointerOperand(ctx, inst, 2);
  retype(ctx, inst, pointer, pointer.deref->mode());
}

void translateCastFromGeneric(Context &ctx, Instruction inst) {
  const SpvType &result = ctx.types.result(inst);
  requireGeneric(ctx, ctx.values.typeOf(inst, 2), result);
  Pointer pointer = pointerOperand(ctx, inst, 2);
  Mode mode = ctx.types.modeOf(result);
  if (inst.op() == Op::GenericCastToPtr)
    return retype(ctx, inst, pointer, mode);
  DerefInstr *deref = toDeref(ctx, pointer);
  Instr *fits = leadsInto(ctx, deref, mode);
  ctx.values.define(inst, ctx.builder.bcsel(fits, deref, ctx.prologue.zero(kPointerBits, 1)));
}

void translateGenericSemantics(Context &ctx, Instruction inst) {
  namespace Bit = spv::MemorySemantics;
  DerefInstr *deref = toDeref(ctx, pointerOperand(ctx, inst, 2));
  Instr *mask = ctx.prologue.imm(0);
  for (auto [mode, bit] : {std::pair(Mode::Shared, Bit::WorkgroupMemory),
                           std::pair(Mode::Global, Bit::CrossWorkgroupMemory)}) {
    Instr *fits = leadsInto(ctx, deref, mode);
    mask = ctx.builder.bcsel(fits, ctx.prologue.imm(bit), mask);
  }
  defineInteger(ctx, inst, mask);
}

void translateSizeOf(Context &ctx, Instruction inst) {
  const SpvType &pointer = pointerType(ctx, ctx.values.typeOf(inst, 2));
  defineInteger(ctx, inst, ctx.prologue.imm(ctx.types.strideOf(pointer, Mode::Global)));
}

// What is in the memory outside its lifetime is undefined, so it may as well stay.
void translateLifetime(Context &ctx, Instruction inst) {
  pointerType(ctx, ctx.values.typeOf(inst, 0));
}

} // namespace spirnir::translator
