#include "translate/ops/Descriptors.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/Intrinsics.h"

namespace spirnir::translator {
namespace {

const SpvType &pointerResult(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.is(SpvType::Kind::Pointer))
    fail("the result type ", ctx.describe(inst[0]), " must be a pointer");
  return type;
}

void defineFromAddress(Context &ctx, Instruction inst, Instr *address, Flags<Access> inherited) {
  const SpvType &type = pointerResult(ctx, inst);
  if (inherited.has(Access::NonUniform))
    address->setFlags(InstrFlag::NonUniform);
  DerefInstr *deref =
      ctx.builder.derefCast(address, ctx.types.modeOf(type), ctx.types.pointee(type));
  definePointer(ctx, inst, {.deref = deref, .access = inherited});
}

} // namespace

void translateBufferPointer(Context &ctx, Instruction inst) {
  Mode mode = ctx.types.modeOf(pointerResult(ctx, inst));
  if (mode != Mode::Ubo && mode != Mode::Ssbo)
    fail("the result must point into storage class Uniform or StorageBuffer");
  Pointer pointer = pointerOperand(ctx, inst, 2);
  DerefInstr *descriptor = toDeref(ctx, pointer);
  if (descriptor->mode() != Mode::Uniform)
    fail(ctx.describe(inst[2]), " must point into a descriptor heap");
  if (const Type *type = ctx.shader.types().bufferDescriptor(mode); descriptor->type() != type)
    descriptor = ctx.builder.derefCast(descriptor, Mode::Uniform, type);
  Flags<Access> access = accessOf(pointer);
  defineFromAddress(ctx, inst,
                    ctx.builder.intrinsic(Intrinsic::load_buffer_pointer, {descriptor}, {access}),
                    access);
}

void translateRawAccessChain(Context &ctx, Instruction inst) {
  Pointer base = pointerOperand(ctx, inst, 2);
  DerefInstr *buffer = toDeref(ctx, base);
  Mode mode = buffer->mode();
  if ((mode != Mode::Ubo && mode != Mode::Ssbo && mode != Mode::Global) ||
      mode != ctx.types.modeOf(pointerResult(ctx, inst)))
    fail("the base and the result must point into one kind of buffer");
  // The two bits of the mask exclude each other, and are numbered as the IR's enumerators.
  uint32_t robustness = inst.has(6) ? inst[6] : 0;
  Instr *address = IntrinsicBuilder(ctx, inst, Intrinsic::raw_access_chain)
                       .add(buffer)
                       .read(4)
                       .build({constantOperand(ctx, inst, 3), robustness});
  defineFromAddress(ctx, inst, address, accessOf(base));
}

} // namespace spirnir::translator
