#include "translate/ops/CooperativeMatrices.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/Intrinsics.h"
#include "translate/values/SimpleAlu.h"
#include "translate/values/Walk.h"

namespace spirnir::translator {
namespace {

const SpvType &requireMatrix(Context &ctx, uint32_t id, const SpvType &type) {
  if (!isCooperativeMatrix(type))
    fail(ctx.describe(id), " must be a cooperative matrix");
  return type;
}

const SpvType &cooperativeResult(Context &ctx, Instruction inst) {
  return requireMatrix(ctx, inst[1], ctx.types.result(inst));
}

const SpvType &matrixTypeOf(Context &ctx, Instruction inst, uint32_t operand) {
  return requireMatrix(ctx, inst[operand], ctx.values.typeOf(inst, operand));
}

/// A stored value, and not a pointer to one.
DerefInstr *stored(Context &ctx, Instruction inst, uint32_t operand) {
  if (!ctx.values.typeOf(inst, operand).is(SpvType::Kind::Stored))
    fail(ctx.describe(inst[operand]), " must be a cooperative matrix, a tensor layout or a view");
  return derefOperand(ctx, inst, operand);
}

/// Builds an intrinsic that writes the instruction's result, which is its first source.
class StoredWriter : public IntrinsicBuilder {
public:
  StoredWriter(Context &ctx, Instruction inst, Intrinsic op)
      : IntrinsicBuilder(ctx, inst, op), values_(ctx.values), result_(inst) {
    const SpvType &type = ctx.types.result(inst);
    if (!type.is(SpvType::Kind::Stored))
      fail("the result type ", ctx.describe(inst[0]), " cannot be written by this instruction");
    variable_ = ctx.prologue.local(type.simple(), "");
    add(variable_);
  }

  void finish(std::initializer_list<AttrValue> attrs = {}) {
    build(attrs);
    values_.define(result_, variable_);
  }

private:
  Values &values_;
  Instruction result_;
  DerefInstr *variable_;
};

void defineStored(Context &ctx, Instruction inst, Intrinsic op, std::initializer_list<Instr *> srcs,
                  std::initializer_list<AttrValue> attrs = {}) {
  StoredWriter writer(ctx, inst, op);
  for (Instr *src : srcs)
    writer.add(src);
  writer.finish(attrs);
}

/// A matrix of the result's rows and columns, or of those swapped.
DerefInstr *sameSize(Context &ctx, Instruction inst, uint32_t operand, bool transposed = false) {
  CooperativeMatrixInfo to = cooperativeResult(ctx, inst).simple()->cooperativeMatrix();
  const CooperativeMatrixInfo &from =
      matrixTypeOf(ctx, inst, operand).simple()->cooperativeMatrix();
  if (transposed)
    std::swap(to.rows, to.columns);
  if (from.rows != to.rows || from.columns != to.columns || from.scope != to.scope)
    fail("the rows, columns or scope of ", ctx.describe(inst[operand]), " do not fit the result");
  return stored(ctx, inst, operand);
}

/// A matrix of the result's size and elements, but for their signedness.
DerefInstr *sameElements(Context &ctx, Instruction inst, uint32_t operand) {
  if (matrixTypeOf(ctx, inst, operand).element->shape !=
      cooperativeResult(ctx, inst).element->shape)
    fail("the elements of ", ctx.describe(inst[operand]), " must be those of the result");
  return sameSize(ctx, inst, operand);
}

/// The memory of a load or store. An untyped pointer counts in the matrix's elements.
Pointer memoryOperand(Context &ctx, Instruction inst, uint32_t operand, const SpvType &matrix) {
  return ctx.values.typeOf(inst, operand).element
             ? pointerOperand(ctx, inst, operand)
             : pointerOperand(ctx, inst, operand, *matrix.element);
}

MatrixLayout layoutOperand(Context &ctx, Instruction inst, uint32_t operand) {
  switch (auto layout =
              static_cast<spv::CooperativeMatrixLayout>(constantOperand(ctx, inst, operand))) {
#define SPIRNIR_MATRIX_LAYOUT(ours, theirs)                                                        \
  case spv::CooperativeMatrixLayout::theirs: return MatrixLayout::ours;
#include "spirv/Opcodes.def"
  default: failUnsupported("the matrix layout ", layout);
  }
}

/// The operands of a load or store from its layout on.
struct Strided {
  Strided(Context &ctx, Instruction inst, uint32_t operand) {
    // NV's instructions have the stride first, and then a boolean that is true for columns.
    bool isNv =
        inst.op() == Op::CooperativeMatrixLoadNV || inst.op() == Op::CooperativeMatrixStoreNV;
    uint32_t strideAt = operand + !isNv;
    layout = layoutOperand(ctx, inst, operand + isNv);
    stride = inst.has(strideAt) ? ctx.values.uint32(inst, strideAt) : ctx.prologue.imm(0);
    operand += 2;
    memory = readMemoryAccess(ctx, inst, operand);
  }

  MatrixLayout layout;
  Instr *stride;
  MemoryAccess memory;
};

/// The instruction's callback, with the operands from `firstBound` on as its last arguments.
Instr *closure(Context &ctx, Instruction inst, uint32_t firstBound = kNone) {
  Function *callee = ctx.functions.require(callbackOf(ctx, inst));
  ArenaVector<Instr *> bound(ctx.scratch);
  for (uint32_t i = firstBound; inst.has(i); ++i)
    flattenValue(ctx, ctx.values.typeOf(inst, i), ctx.values[inst[i]].part,
                 [&](Instr *leaf, const SpvType &) { bound.push(leaf); });
  return ctx.builder.closure(callee, bound.from(0));
}

/// The type that a decoder's first parameter points to says how large a block is. The IR passes a
/// physical pointer as a bare address, so a function that declares the type stands in front.
Instr *decoderClosure(Context &ctx, Instruction inst) {
  uint32_t id = callbackOf(ctx, inst);
  Function *decoder = ctx.functions.require(id);
  const SpvType &signature = ctx.types[ctx.module.definition(id)[3]];
  if (signature.element->is(SpvType::Kind::Void) || signature.length != 3 ||
      !signature.members[0]->is(SpvType::Kind::Pointer) ||
      signature.members[0]->storage != spv::StorageClass::PhysicalStorageBuffer)
    fail(ctx.describe(id), " must give an element for a physical pointer and two coordinates");
  ctx.values.expand(decoder->params().size());
  std::span<Param> params = ctx.scratch.copy(decoder->params());
  params[1] = {.pointee = ctx.types.pointee(*signature.members[0]), .mode = Mode::Global};

  Builder builder(*ctx.shader.createFunction(decoder->name(), params));
  builder.setWordOffset(ctx.builder.wordOffset());
  std::span<Instr *> arguments = ctx.scratch.uninitialized<Instr *>(params.size());
  for (uint32_t i = 0; i < params.size(); ++i) {
    arguments[i] = builder.intrinsic(Intrinsic::load_param, {}, {i}, params[i].bitSize,
                                     params[i].numComponents);
    if (params[i].pointee)
      arguments[i] = builder.derefCast(arguments[i], params[i].mode, params[i].pointee);
  }
  builder.call(decoder, arguments);
  return ctx.builder.closure(&builder.function(), {});
}

/// The operands of a load or store from its tensor layout on.
struct Addressed {
  Addressed(Context &ctx, Instruction inst, uint32_t operand, uint32_t allowed)
      : layout(stored(ctx, inst, operand++)), memory(readMemoryAccess(ctx, inst, operand)) {
    uint32_t mask = inst[operand++];
    if (mask & ~allowed)
      fail("this instruction cannot have bit ", std::countr_zero(mask & ~allowed),
           " of the tensor addressing operands");
    view = mask & spv::TensorAddressingOperands::TensorView ? stored(ctx, inst, operand++)
                                                            : ctx.prologue.imm(0, kPointerBits);
    decoder = mask & spv::TensorAddressingOperands::DecodeFunc ? decoderClosure(ctx, inst)
                                                               : ctx.prologue.imm(0, kPointerBits);
  }

  DerefInstr *layout;
  MemoryAccess memory;
  Instr *view, *decoder;
};

Flags<MulAddFlag> signsOfTypes(Context &ctx, Instruction inst) {
  Flags<MulAddFlag> flags;
  for (uint32_t i = 0; i < 4; ++i) {
    const SpvType &matrix = i < 3 ? matrixTypeOf(ctx, inst, 2 + i) : cooperativeResult(ctx, inst);
    if (matrix.element->simple()->scalarKind() == ScalarKind::Int)
      flags |= static_cast<MulAddFlag>(i);
  }
  return flags;
}

void requireElements(Context &ctx, uint32_t id, const SpvType &matrix, bool integers) {
  if ((matrix.element->shape.number == Number::Integer) != integers)
    fail("the elements of ", ctx.describe(id), " must be ", integers ? "integers" : "floats");
}

} // namespace

void translateStridedLoad(Context &ctx, Instruction inst) {
  Pointer from = memoryOperand(ctx, inst, 2, cooperativeResult(ctx, inst));
  Strided at(ctx, inst, 3);
  defineStored(
      ctx, inst, Intrinsic::cmat_load, {toDeref(ctx, from), at.stride},
      {at.layout, accessOf(from) | at.memory.access, at.memory.alignment, at.memory.scope});
}

void translateStridedStore(Context &ctx, Instruction inst) {
  Pointer to = memoryOperand(ctx, inst, 0, matrixTypeOf(ctx, inst, 1));
  Strided at(ctx, inst, 2);
  ctx.builder.intrinsic(
      Intrinsic::cmat_store, {toDeref(ctx, to), stored(ctx, inst, 1), at.stride},
      {at.layout, accessOf(to) | at.memory.access, at.memory.alignment, at.memory.scope});
}

void translateTensorLoad(Context &ctx, Instruction inst) {
  Pointer from = memoryOperand(ctx, inst, 2, cooperativeResult(ctx, inst));
  Addressed at(ctx, inst, 4,
               spv::TensorAddressingOperands::TensorView |
                   spv::TensorAddressingOperands::DecodeFunc);
  defineStored(ctx, inst, Intrinsic::cmat_load_tensor,
               {toDeref(ctx, from), stored(ctx, inst, 3), at.layout, at.view, at.decoder},
               {accessOf(from) | at.memory.access, at.memory.alignment, at.memory.scope});
}

void translateTensorStore(Context &ctx, Instruction inst) {
  Pointer to = memoryOperand(ctx, inst, 0, matrixTypeOf(ctx, inst, 1));
  Addressed at(ctx, inst, 2, spv::TensorAddressingOperands::TensorView);
  ctx.builder.intrinsic(Intrinsic::cmat_store_tensor,
                        {toDeref(ctx, to), stored(ctx, inst, 1), at.layout, at.view},
                        {accessOf(to) | at.memory.access, at.memory.alignment, at.memory.scope});
}

void translateTensorUpdate(Context &ctx, Instruction inst, Intrinsic op, unsigned perDimension) {
  DerefInstr *old = stored(ctx, inst, 2);
  if (old->type()->is(TypeKind::CooperativeMatrix))
    fail(ctx.describe(inst[2]), " must be a tensor layout or view");
  uint32_t count =
      perDimension ? perDimension * old->type()->tensor().dimensions : info(op).numSrcs - 2U;
  if (inst.numOperands() != 3 + count)
    fail("this instruction needs ", count, " numbers for ", ctx.describe(inst[2]));
  StoredWriter writer(ctx, inst, op);
  writer.add(old).read(3, count).pad(ctx.prologue.imm(0));
  writer.finish();
}

void translateMulAdd(Context &ctx, Instruction inst) {
  const CooperativeMatrixInfo &a = matrixTypeOf(ctx, inst, 2).simple()->cooperativeMatrix();
  const CooperativeMatrixInfo &b = matrixTypeOf(ctx, inst, 3).simple()->cooperativeMatrix();
  const CooperativeMatrixInfo &sum = cooperativeResult(ctx, inst).simple()->cooperativeMatrix();
  if (a.columns != b.rows || a.rows != sum.rows || b.columns != sum.columns)
    fail("the rows and columns of the factors do not fit each other and the result");
  defineStored(ctx, inst, Intrinsic::cmat_muladd,
               {stored(ctx, inst, 2), stored(ctx, inst, 3), sameSize(ctx, inst, 4)},
               {inst.op() == Op::CooperativeMatrixMulAddNV ? signsOfTypes(ctx, inst).bits()
                : inst.has(5)                              ? inst[5]
                                                           : 0U});
}

void translateLength(Context &ctx, Instruction inst) {
  const Type *type = requireMatrix(ctx, inst[2], ctx.types[inst[2]]).simple();
  IntrinsicBuilder(ctx, inst, Intrinsic::cmat_length).add(ctx.prologue.local(type, "")).define();
}

void convertElements(Context &ctx, Instruction inst, ScalarKind from, ScalarKind to) {
  requireElements(ctx, inst[2], matrixTypeOf(ctx, inst, 2), from != ScalarKind::Float);
  requireElements(ctx, inst[1], cooperativeResult(ctx, inst), to != ScalarKind::Float);
  if (ctx.module.findDecoration(inst[1], spv::Decoration::FPRoundingMode))
    fail("FPRoundingMode is not supported on a cooperative matrix");
  Flags<MulAddFlag> flags;
  if (from == ScalarKind::Int)
    flags |= MulAddFlag::SignedA;
  if (to == ScalarKind::Int)
    flags |= MulAddFlag::SignedResult;
  if (ctx.module.findDecoration(inst[1],
                                spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT))
    flags |= MulAddFlag::Saturate;
  defineStored(ctx, inst, Intrinsic::cmat_convert, {sameSize(ctx, inst, 2)}, {flags});
}

void translateElementArithmetic(Context &ctx, Instruction inst) {
  using enum AluOp;
  SimpleAlu alu = simpleAlu(inst.op());
  AluOp op = alu.op;
  if (op != fneg && op != ineg && op != fadd && op != iadd && op != fsub && op != isub &&
      op != fmul && op != imul && op != fdiv && op != idiv && op != udiv)
    fail("this instruction cannot work on a cooperative matrix");
  requireElements(ctx, inst[1], cooperativeResult(ctx, inst), alu.operands == Number::Integer);
  if (info(op).numSrcs == 1)
    return defineStored(ctx, inst, Intrinsic::cmat_unary_op, {sameElements(ctx, inst, 2)}, {op});
  defineStored(ctx, inst, Intrinsic::cmat_binary_op,
               {sameElements(ctx, inst, 2), sameElements(ctx, inst, 3)}, {op});
}

void bitcastElements(Context &ctx, Instruction inst) {
  if (matrixTypeOf(ctx, inst, 2).element->shape.bitSize !=
      cooperativeResult(ctx, inst).element->shape.bitSize)
    fail("the elements of ", ctx.describe(inst[2]), " must be of the result's bit size");
  defineStored(ctx, inst, Intrinsic::cmat_bitcast, {sameSize(ctx, inst, 2)});
}

uint32_t callbackOf(Context &ctx, Instruction inst) {
  if (inst.op() != Op::CooperativeMatrixLoadTensorNV)
    return inst[inst.op() == Op::CooperativeMatrixReduceNV ? 4 : 3];
  uint32_t operand = 5;
  readMemoryAccess(ctx, inst, operand);
  uint32_t mask = inst[operand];
  return mask & spv::TensorAddressingOperands::DecodeFunc ? inst[operand + std::popcount(mask)] : 0;
}

void scaleElements(Context &ctx, Instruction inst) {
  Shape element = cooperativeResult(ctx, inst).element->shape;
  defineStored(ctx, inst, Intrinsic::cmat_scalar_op,
               {sameElements(ctx, inst, 2), ctx.values.shaped(inst, 3, element)},
               {element.number == Number::Integer ? AluOp::imul : AluOp::fmul});
}

void translateMatrixTransform(Context &ctx, Instruction inst) {
  switch (inst.op()) {
  case Op::CooperativeMatrixConvertNV:
    return defineStored(ctx, inst, Intrinsic::cmat_convert, {sameElements(ctx, inst, 2)});
  case Op::CooperativeMatrixTransposeNV:
    return defineStored(ctx, inst, Intrinsic::cmat_transpose, {sameSize(ctx, inst, 2, true)});
  case Op::CooperativeMatrixReduceNV:
    return defineStored(ctx, inst, Intrinsic::cmat_reduce,
                        {stored(ctx, inst, 2), closure(ctx, inst)}, {inst[3]});
  default:
    return defineStored(ctx, inst, Intrinsic::cmat_per_element_op,
                        {stored(ctx, inst, 2), closure(ctx, inst, 4)});
  }
}

void translateTensorCreate(Context &ctx, Instruction inst) {
  defineStored(ctx, inst, Intrinsic::tensor_create, {});
}

} // namespace spirnir::translator
