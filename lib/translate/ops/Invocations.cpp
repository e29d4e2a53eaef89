#include "translate/ops/Invocations.h"
#include "translate/memory/Pointers.h"

namespace spirnir::translator {

void translateStreamOp(Context &ctx, Instruction inst, Intrinsic op) {
  bool hasStream = inst.op() == Op::EmitStreamVertex || inst.op() == Op::EndStreamPrimitive;
  IntrinsicBuilder(ctx, inst, op).build({hasStream ? constantOperand(ctx, inst, 0) : 0U});
}

void translateEmitMeshTasks(Context &ctx, Instruction inst) {
  bool hasPayload = inst.has(3);
  if (hasPayload &&
      ctx.values.typeOf(inst, 3).storage != spv::StorageClass::TaskPayloadWorkgroupEXT)
    fail(ctx.describe(inst[3]), " must be a variable of storage class TaskPayloadWorkgroupEXT");
  const AluSrc counts[] = {ctx.values.uint32(inst, 0), ctx.values.uint32(inst, 1),
                           ctx.values.uint32(inst, 2)};
  IntrinsicBuilder(ctx, inst,
                   hasPayload ? Intrinsic::launch_mesh_workgroups_with_payload_deref
                              : Intrinsic::launch_mesh_workgroups)
      .add(ctx.builder.vec(counts))
      .read(3)
      .build();
}

// The host reads the message in the layout of its type, so this one local variable keeps it.
void translateAbort(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types[inst[0]];
  Part value = ctx.values.ofType(inst, 1, type);
  DerefInstr *message = ctx.prologue.local(ctx.types.ir(type, Flavor::LaidOut), "message");
  store(ctx, {.deref = message}, value, type);
  ctx.builder.intrinsic(Intrinsic::abort, {message});
}

void defineClock(Context &ctx, Instruction inst, Scope scope) {
  if (scope != Scope::Subgroup && scope != Scope::Device)
    fail("the scope of a clock must be Subgroup or Device");
  bool joined = resultShape(ctx, inst, Number::Integer).components == 1;
  Instr *words = ctx.builder.intrinsic(Intrinsic::shader_clock, {}, {scope});
  ctx.values.define(inst, joined ? ctx.builder.pack_64_2x32(words) : words);
}

void translateReadClock(Context &ctx, Instruction inst) {
  defineClock(ctx, inst, readScope(ctx, inst[2]));
}

} // namespace spirnir::translator
