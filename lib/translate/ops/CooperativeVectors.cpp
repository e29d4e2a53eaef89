#include "translate/ops/CooperativeVectors.h"
#include "translate/declare/ConstantOperands.h"
#include "translate/memory/Pointers.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {
namespace {

DerefInstr *arrayFor(Context &ctx, const SpvType &vector) {
  if (!vector.is(SpvType::Kind::Vector) && !vector.is(SpvType::Kind::WideVector))
    fail(ctx.describe(vector.id), " must be a cooperative vector type");
  ctx.values.expand(vector.length);
  return ctx.prologue.local(ctx.shader.types().array(vector.element->simple(), vector.length), "");
}

DerefInstr *vectorOperand(Context &ctx, Instruction inst, uint32_t operand) {
  const Value &value = ctx.values[inst[operand]];
  const SpvType &type = *value.type;
  DerefInstr *array = arrayFor(ctx, type);
  for (uint32_t i = 0; i < type.length; ++i) {
    Instr *number = type.is(SpvType::Kind::WideVector)
                        ? ctx.values.leaf(value.part.element(i), *type.element)
                        : ctx.builder.materialize(channel(ctx.values.leaf(value), i));
    ctx.builder.store(ctx.builder.derefArray(array, ctx.prologue.imm(i)), number);
  }
  return array;
}

void defineFromArray(Context &ctx, Instruction inst, DerefInstr *array) {
  Pieces numbers = makePieces(ctx, array->type()->length(), [&](size_t i) {
    return ctx.builder.load(ctx.builder.derefArray(array, ctx.prologue.imm(i)));
  });
  if (hasWideResult(ctx, inst))
    return definePieces(ctx, inst, numbers);
  llvm::SmallVector<AluSrc, 4> components(numbers.begin(), numbers.end());
  ctx.values.define(inst, ctx.builder.vec(components));
}

/// A pointer, and the offset that follows it.
struct Bytes {
  Bytes(Context &ctx, Instruction inst, uint32_t operand) {
    Pointer pointer = pointerOperand(ctx, inst, operand);
    array = toDeref(ctx, pointer);
    offset = ctx.values.integer(inst, operand + 1);
    access = accessOf(pointer);
  }

  DerefInstr *array;
  Instr *offset;
  Flags<Access> access;
};

ComponentType interpretation(Context &ctx, Instruction inst, uint32_t operand) {
  switch (auto type = static_cast<spv::ComponentType>(constantOperand(ctx, inst, operand))) {
#define SPIRNIR_COMPONENT_TYPE(ours, theirs)                                                       \
  case spv::ComponentType::theirs: return ComponentType::ours;
#include "spirv/Opcodes.def"
  default: failUnsupported("the component type ", type);
  }
}

Instr *optionalStride(Context &ctx, Instruction inst, uint32_t operand) {
  return inst.has(operand) ? ctx.values.uint32(inst, operand) : ctx.prologue.imm(0);
}

} // namespace

void translateVectorLoad(Context &ctx, Instruction inst) {
  Bytes from(ctx, inst, 2);
  uint32_t operand = 4;
  MemoryAccess memory = readMemoryAccess(ctx, inst, operand);
  DerefInstr *result = arrayFor(ctx, ctx.types.result(inst));
  ctx.builder.intrinsic(Intrinsic::cvec_load, {result, from.array, from.offset},
                        {from.access | memory.access, memory.alignment, memory.scope});
  defineFromArray(ctx, inst, result);
}

void translateVectorStore(Context &ctx, Instruction inst) {
  Bytes to(ctx, inst, 0);
  uint32_t operand = 3;
  MemoryAccess memory = readMemoryAccess(ctx, inst, operand);
  ctx.builder.intrinsic(Intrinsic::cvec_store, {to.array, to.offset, vectorOperand(ctx, inst, 2)},
                        {to.access | memory.access, memory.alignment, memory.scope});
}

void translateVectorProduct(Context &ctx, Instruction inst, Intrinsic op) {
  bool adds = op == Intrinsic::cvec_matmul_add;
  const uint32_t rows = adds ? 10 : 7; // Then K, the layout, Transpose, the stride and the signs.
  DerefInstr *result = arrayFor(ctx, ctx.types.result(inst));
  if (constantOperand(ctx, inst, rows) != result->type()->length())
    fail("M must be the length of the result");
  Bytes matrix(ctx, inst, 4);
  llvm::SmallVector<Instr *, 8> srcs{result, vectorOperand(ctx, inst, 2), matrix.array,
                                     matrix.offset, optionalStride(ctx, inst, rows + 4)};
  if (adds) {
    Bytes bias(ctx, inst, 7);
    srcs.append({bias.array, bias.offset});
    matrix.access = (matrix.access | bias.access).without(Access::Restrict | Access::NonWritable);
  }
  const AttrValue attrs[] = {matrix.access,
                             constantOperand(ctx, inst, rows + 2),
                             interpretation(ctx, inst, 6),
                             interpretation(ctx, inst, 3),
                             constantOperand(ctx, inst, rows + 1),
                             constantOperand(ctx, inst, rows + 3),
                             inst.has(rows + 5) ? inst[rows + 5] : 0U};
  IntrinsicInstr *product = ctx.builder.intrinsic(op, srcs, attrs);
  if (adds)
    product->setAttr(Attr::BiasType, AttrValue(interpretation(ctx, inst, 9)).word);
  defineFromArray(ctx, inst, result);
}

void translateVectorAccumulate(Context &ctx, Instruction inst) {
  Bytes to(ctx, inst, 0);
  ctx.builder.intrinsic(Intrinsic::cvec_accumulate,
                        {to.array, to.offset, vectorOperand(ctx, inst, 2)}, {to.access});
}

void translateOuterAccumulate(Context &ctx, Instruction inst) {
  Bytes to(ctx, inst, 0);
  ctx.builder.intrinsic(Intrinsic::cvec_accumulate_outer,
                        {to.array, to.offset, optionalStride(ctx, inst, 6),
                         vectorOperand(ctx, inst, 2), vectorOperand(ctx, inst, 3)},
                        {to.access, constantOperand(ctx, inst, 4), interpretation(ctx, inst, 5)});
}

} // namespace spirnir::translator
