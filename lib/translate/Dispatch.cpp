// Hands each instruction of a block to its handler.
#include "translate/HandlerTable.h"
#include "translate/ops/Handlers.h"
#include "verify/Verifier.h"

namespace spirnir::translator {
namespace {

/// Runs a handler that leaves checking shapes to the IR's own rules.
template <class Work> void checked(Context &ctx, Work work) {
  Block *block = ctx.builder.cursor().block;
  Instr *last = block->instrs().back();
  work();
  for (Instr *instr = last ? last->next() : block->instrs().front(); instr; instr = instr->next())
    checkInstr(*instr, ctx.builder.function());
}

void translateUndef(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.isLeaf() && !type.isTree())
    fail("there is no value of type ", ctx.describe(type.id));
  ctx.values.define(inst, Part::undef());
}

void ignore(Context & /*ctx*/, Instruction /*inst*/) {}
void translateCall(Context &ctx, Instruction inst) { ctx.functions.translateCall(inst); }
void translateVariable(Context &ctx, Instruction inst) { ctx.variables.declareLocal(inst); }
void translateChecked(Context &ctx, Instruction inst) {
  checked(ctx, [&] { translateFeature(ctx, inst); });
}
void translateExtended(Context &ctx, Instruction inst) {
  if (!translateGlslAlu(ctx, inst))
    translateChecked(ctx, inst);
}
/// A handler that takes more than the instruction, given the rest.
template <auto Translate, auto... Arguments> void with(Context &ctx, Instruction inst) {
  Translate(ctx, inst, Arguments...);
}

constexpr Handler aluHandlerOf(SimpleAlu::Form form) {
  using enum SimpleAlu::Form;
  switch (form) {
  case Binary: return translateSimpleAlu<Binary>;
  case Unary: return translateSimpleAlu<Unary>;
  case Test: return translateSimpleAlu<Test>;
  case Comparison: return translateSimpleAlu<Comparison>;
  default: return translateSimpleAlu<Swapped>;
  }
}

constexpr Handler handlerOf(Op op) {
  using enum ScalarKind;
  using enum AluOp;
  switch (op) {
  case Op::Nop:
  case Op::Line:
  case Op::NoLine:
  // The structurizer reads these.
  case Op::Phi:
  case Op::LoopMerge:
  case Op::SelectionMerge: return ignore;
  case Op::Undef:
  case Op::PoisonKHR: return translateUndef;
  case Op::FunctionCall: return translateCall;
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR: return translateExtended;

  case Op::Variable:
  case Op::UntypedVariableKHR: return translateVariable;
  case Op::Load: return translateLoad;
  case Op::Store: return translateStore;
  case Op::CopyMemory:
  case Op::CopyMemorySized: return translateCopyMemory;
  case Op::AccessChain:
  case Op::InBoundsAccessChain: return translateAccessChain;
  case Op::PtrAccessChain:
  case Op::InBoundsPtrAccessChain:
  case Op::UntypedAccessChainKHR:
  case Op::UntypedInBoundsAccessChainKHR:
  case Op::UntypedPtrAccessChainKHR:
  case Op::UntypedInBoundsPtrAccessChainKHR: return translatePointerChain;
  case Op::ArrayLength:
  case Op::UntypedArrayLengthKHR: return translateArrayLength;
  case Op::PtrEqual:
  case Op::PtrNotEqual:
  case Op::PtrDiff: return translatePointerComparison;

  case Op::CompositeConstruct: return translateCompositeConstruct;
  case Op::CompositeConstructReplicateEXT: return translateReplicate;
  case Op::CompositeExtract: return translateCompositeExtract;
  case Op::CompositeInsert: return translateCompositeInsert;
  case Op::VectorShuffle: return translateVectorShuffle;
  case Op::VectorExtractDynamic: return translateExtractDynamic;
  case Op::VectorInsertDynamic: return translateInsertDynamic;
  case Op::CopyObject:
  case Op::CopyLogical: return translateCopyObject;
  case Op::Select: return translateSelect;

  case Op::ConvertFToU: return with<translateConversion, Float, Uint>;
  case Op::ConvertFToS: return with<translateConversion, Float, Int>;
  case Op::ConvertSToF: return with<translateConversion, Int, Float>;
  case Op::ConvertUToF: return with<translateConversion, Uint, Float>;
  case Op::UConvert: return with<translateConversion, Uint, Uint>;
  case Op::SConvert: return with<translateConversion, Int, Int>;
  case Op::FConvert: return with<translateConversion, Float, Float>;
  case Op::Bitcast: return translateBitcast;
  case Op::ConvertPtrToU:
  case Op::ConvertUToPtr: return translateAddressConversion;

  case Op::Dot: return translateDot;
  case Op::VectorTimesScalar: return translateVectorTimesScalar;
  case Op::Transpose:
  case Op::OuterProduct:
  case Op::MatrixTimesScalar:
  case Op::MatrixTimesVector:
  case Op::VectorTimesMatrix:
  case Op::MatrixTimesMatrix: return translateMatrixOp;

  case Op::IAddCarry: return with<translateExtendedArithmetic, iadd, uadd_carry>;
  case Op::ISubBorrow: return with<translateExtendedArithmetic, isub, usub_borrow>;
  case Op::UMulExtended: return with<translateExtendedArithmetic, imul, umul_high>;
  case Op::SMulExtended: return with<translateExtendedArithmetic, imul, imul_high>;
  case Op::ShiftLeftLogical: return with<translateShift, ishl>;
  case Op::ShiftRightLogical: return with<translateShift, ushr>;
  case Op::ShiftRightArithmetic: return with<translateShift, ishr>;
  case Op::BitFieldInsert: return with<translateBitField, bitfield_insert>;
  case Op::BitFieldSExtract: return with<translateBitField, ibitfield_extract>;
  case Op::BitFieldUExtract: return with<translateBitField, ubitfield_extract>;
  case Op::BitCount: return translateBitCount;
  case Op::Any: return with<translateAnyOrAll, ior>;
  case Op::All: return with<translateAnyOrAll, iand>;

  default:
    return simpleAlu(op).operands != Number::None ? aluHandlerOf(simpleAlu(op).form)
                                                  : translateChecked;
  }
}

using BlockHandlers = HandlerTable<handlerOf, Op::PtrDiff>;

/// For an instruction that may have decorations, or work on long vectors or stored types.
void translateWithCare(Context &ctx, Instruction inst) {
  const Decoration *decorations =
      spv::info(inst.op()).hasType() ? ctx.module.decorations(inst[1]) : nullptr;
  if (decorations)
    ctx.values.decorateResult(decorations);
  bool done = false;
  if (ctx.types.hasWideTypes() && inst.op() != Op::Phi)
    checked(ctx, [&] { done = translateWide(ctx, inst); });
  if (!done)
    translateInstruction(ctx, inst);
  if (decorations)
    ctx.values.clearResultDecorations();
}

} // namespace

void translateInstruction(Context &ctx, Instruction inst) { BlockHandlers::find(inst)(ctx, inst); }

void translateInstructions(Context &ctx, const BlockInfo &block) {
  uint32_t first = ctx.module.after(block.label);
  if (block.decorated || ctx.types.hasWideTypes())
    handleEach(ctx, first, block.terminator, [](Instruction) { return translateWithCare; });
  else
    handleEach(ctx, first, block.terminator, BlockHandlers::find);
}

void translateHalt(Context &ctx, Instruction inst) {
  checked(ctx, [&] {
    if (inst.op() != Op::Unreachable)
      translateFeature(ctx, inst);
    ctx.builder.jump(JumpKind::Halt);
  });
}

} // namespace spirnir::translator
