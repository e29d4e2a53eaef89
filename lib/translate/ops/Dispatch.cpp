#include "translate/ops/Dispatch.h"
#include "translate/interface/NvMesh.h"
#include "translate/memory/Memory.h"
#include "translate/ops/Composites.h"
#include "translate/ops/CooperativeMatrices.h"
#include "translate/ops/CooperativeVectors.h"
#include "translate/ops/Descriptors.h"
#include "translate/ops/Hints.h"
#include "translate/ops/Intrinsics.h"
#include "translate/ops/Invocations.h"
#include "translate/ops/Rays.h"
#include "translate/ops/Subgroups.h"
#include "translate/ops/arithmetic/Arithmetic.h"
#include "translate/ops/arithmetic/Conversions.h"
#include "translate/ops/arithmetic/DotProducts.h"
#include "translate/ops/arithmetic/IntegerFunctions.h"
#include "translate/ops/arithmetic/Matrices.h"
#include "translate/ops/extended/ExtendedInstructions.h"
#include "translate/ops/images/Filters.h"
#include "translate/ops/images/Images.h"
#include "translate/ops/kernel/KernelInstructions.h"
#include "translate/salvage/Salvage.h"

namespace spirnir::translator {

namespace {

void refuseInstruction(Context & /*ctx*/, Instruction inst) { failUnsupported("", inst.op()); }

void translateNop(Context &ctx, Instruction /*inst*/) { markPatch(ctx); }

constexpr HandlerRow kStructureHandlers[] = {
    {Op::Line, ignore},
    {Op::NoLine, ignore},
    // The structurizer reads these.
    {Op::Phi, ignore},
    {Op::LoopMerge, ignore},
    {Op::SelectionMerge, ignore},
    {Op::FunctionCall, through<&Context::functions, &Functions::translateCall>},
    {Op::Variable, through<&Context::variables, &Variables::declareLocal>},
    {Op::UntypedVariableKHR, through<&Context::variables, &Variables::declareLocal>},
};

using BlockHandlers =
    HandlerTable<Op::PtrDiff, refuseInstruction, translateNop, kStructureHandlers, kMemoryHandlers,
                 kCompositeHandlers, kSimpleAluHandlers, kArithmeticHandlers, kConversionHandlers,
                 kMatrixHandlers, kDotProductHandlers, kIntegerFunctionHandlers, kExtendedHandlers,
                 kIntrinsicHandlers, kImageHandlers, kSubgroupHandlers, kInvocationHandlers,
                 kRayHandlers, kDescriptorHandlers, kCooperativeHandlers, kNvMeshHandlers,
                 kFilterHandlers, kCooperativeVectorHandlers, kHintHandlers, kKernelHandlers>;

/// For an instruction whose result may have decorations.
void translateDecorated(Context &ctx, Instruction inst) {
  const Decoration *decorations =
      spv::info(inst.op()).hasType() ? ctx.module.decorations(inst[1]) : nullptr;
  if (decorations) {
    bool isVariable = inst.op() == Op::Variable || inst.op() == Op::UntypedVariableKHR;
    ctx.values.result.read(decorations, isVariable ? site::Variable : site::Result);
  }
  BlockHandlers::find(inst)(ctx, inst);
  if (decorations)
    ctx.values.result.clear();
}

} // namespace

// Inlined, its loops would run out of registers.
[[gnu::noinline]] void translateInstructions(Context &ctx, const BlockInfo &block) {
  uint32_t first = ctx.module.after(block.label);
  if (block.decorated)
    handleEach(ctx, first, block.terminator, [](Instruction) { return translateDecorated; });
  else
    handleEach(ctx, first, block.terminator, BlockHandlers::find);
}

void translateHalt(Context &ctx, Instruction inst) {
  checkBuilt(ctx, [&] {
    if (inst.op() != Op::Unreachable)
      BlockHandlers::find(inst)(ctx, inst);
    ctx.builder.jump(JumpKind::Halt);
  });
}

} // namespace spirnir::translator
