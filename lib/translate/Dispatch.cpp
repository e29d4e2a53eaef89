// Hands each instruction of a block to its handler.
#include "ir/Verifier.h"
#include "translate/Handlers.h"

namespace spirnir::translator {
namespace {

/// Runs a handler that leaves checking shapes to the IR's own rules.
template <class Handler> void checked(Context &ctx, Handler handler) {
  Block *block = ctx.builder.cursor().block;
  Instr *last = block->instrs().back();
  handler();
  for (Instr *instr = last ? last->next() : block->instrs().front(); instr; instr = instr->next())
    checkInstr(*instr, ctx.builder.function());
}

void translateUndef(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.isLeaf() && !type.isTree())
    fail("there is no value of type ", ctx.describe(type.id));
  ctx.values.define(inst, Part::undef());
}

template <class Handler> void withDecorations(Context &ctx, Instruction inst, Handler handler) {
  spv::OpInfo info = spv::info(inst.op());
  const Decoration *decorations = info.hasType ? ctx.module.decorations(inst[1]) : nullptr;
  if (decorations)
    ctx.values.decorateResult(decorations);
  handler();
  if (decorations)
    ctx.values.clearResultDecorations();
}

} // namespace

void translateInstructions(Context &ctx, uint32_t offset, uint32_t end) {
  bool mayBeWide = ctx.types.hasWideTypes();
  while (offset < end) {
    Instruction inst = ctx.module.at(offset);
    offset = inst.endOffset();
    ctx.builder.setWordOffset(inst.offset());
    withDecorations(ctx, inst, [&] {
      bool done = false;
      if (mayBeWide && inst.op() != Op::Phi) [[unlikely]]
        checked(ctx, [&] { done = translateWide(ctx, inst); });
      if (!done)
        translateInstruction(ctx, inst);
    });
  }
}

void translateHalt(Context &ctx, Instruction inst) {
  checked(ctx, [&] {
    if (inst.op() != Op::Unreachable)
      translateFeature(ctx, inst);
    ctx.builder.jump(JumpKind::Halt);
  });
}

void translateInstruction(Context &ctx, Instruction inst) {
  using enum ScalarKind;
  switch (inst.op()) {
  case Op::Nop:
  case Op::Line:
  case Op::NoLine:
  // The structurizer reads these.
  case Op::Phi:
  case Op::LoopMerge:
  case Op::SelectionMerge: return;
  case Op::Undef:
  case Op::PoisonKHR: return translateUndef(ctx, inst);
  case Op::FunctionCall: return ctx.functions.translateCall(inst);

  case Op::Variable:
  case Op::UntypedVariableKHR: return ctx.variables.declareLocal(inst);
  case Op::Load: return translateLoad(ctx, inst);
  case Op::Store: return translateStore(ctx, inst);
  case Op::CopyMemory:
  case Op::CopyMemorySized: return translateCopyMemory(ctx, inst);
  case Op::AccessChain:
  case Op::InBoundsAccessChain:
  case Op::PtrAccessChain:
  case Op::InBoundsPtrAccessChain:
  case Op::UntypedAccessChainKHR:
  case Op::UntypedInBoundsAccessChainKHR:
  case Op::UntypedPtrAccessChainKHR:
  case Op::UntypedInBoundsPtrAccessChainKHR: return translateAccessChain(ctx, inst);
  case Op::ArrayLength:
  case Op::UntypedArrayLengthKHR: return translateArrayLength(ctx, inst);
  case Op::PtrEqual:
  case Op::PtrNotEqual:
  case Op::PtrDiff: return translatePointerComparison(ctx, inst);

  case Op::CompositeConstruct: return translateCompositeConstruct(ctx, inst);
  case Op::CompositeConstructReplicateEXT: return translateReplicate(ctx, inst);
  case Op::CompositeExtract: return translateCompositeExtract(ctx, inst);
  case Op::CompositeInsert: return translateCompositeInsert(ctx, inst);
  case Op::VectorShuffle: return translateVectorShuffle(ctx, inst);
  case Op::VectorExtractDynamic: return translateExtractDynamic(ctx, inst);
  case Op::VectorInsertDynamic: return translateInsertDynamic(ctx, inst);
  case Op::CopyObject:
  case Op::CopyLogical: return translateCopyObject(ctx, inst);
  case Op::Select: return translateSelect(ctx, inst);

  case Op::ConvertFToU: return translateConversion(ctx, inst, Float, Uint);
  case Op::ConvertFToS: return translateConversion(ctx, inst, Float, Int);
  case Op::ConvertSToF: return translateConversion(ctx, inst, Int, Float);
  case Op::ConvertUToF: return translateConversion(ctx, inst, Uint, Float);
  case Op::UConvert: return translateConversion(ctx, inst, Uint, Uint);
  case Op::SConvert: return translateConversion(ctx, inst, Int, Int);
  case Op::FConvert: return translateConversion(ctx, inst, Float, Float);
  case Op::Bitcast: return translateBitcast(ctx, inst);
  case Op::ConvertPtrToU:
  case Op::ConvertUToPtr: return translateAddressConversion(ctx, inst);

  case Op::Dot: return translateDot(ctx, inst);
  case Op::VectorTimesScalar: return translateVectorTimesScalar(ctx, inst);
  case Op::Transpose:
  case Op::OuterProduct:
  case Op::MatrixTimesScalar:
  case Op::MatrixTimesVector:
  case Op::VectorTimesMatrix:
  case Op::MatrixTimesMatrix: return translateMatrixOp(ctx, inst);

  case Op::IAddCarry: return translateExtendedArithmetic(ctx, inst, AluOp::iadd, AluOp::uadd_carry);
  case Op::ISubBorrow:
    return translateExtendedArithmetic(ctx, inst, AluOp::isub, AluOp::usub_borrow);
  case Op::UMulExtended:
    return translateExtendedArithmetic(ctx, inst, AluOp::imul, AluOp::umul_high);
  case Op::SMulExtended:
    return translateExtendedArithmetic(ctx, inst, AluOp::imul, AluOp::imul_high);
  case Op::ShiftLeftLogical: return translateShift(ctx, inst, AluOp::ishl);
  case Op::ShiftRightLogical: return translateShift(ctx, inst, AluOp::ushr);
  case Op::ShiftRightArithmetic: return translateShift(ctx, inst, AluOp::ishr);
  case Op::BitFieldInsert: return translateBitField(ctx, inst, AluOp::bitfield_insert);
  case Op::BitFieldSExtract: return translateBitField(ctx, inst, AluOp::ibitfield_extract);
  case Op::BitFieldUExtract: return translateBitField(ctx, inst, AluOp::ubitfield_extract);
  case Op::BitCount: return translateBitCount(ctx, inst);
  case Op::Any: return translateAnyOrAll(ctx, inst, AluOp::ior);
  case Op::All: return translateAnyOrAll(ctx, inst, AluOp::iand);

  default:
    if (SimpleAlu alu = simpleAlu(inst.op()); alu.operands != Number::None)
      return translateSimpleAlu(ctx, inst, alu);
    checked(ctx, [&] { translateFeature(ctx, inst); });
  }
}

} // namespace spirnir::translator
