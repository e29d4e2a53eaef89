// Finds the handler for an instruction beyond the translator's core.
#include "translate/ops/Features.h"

namespace spirnir::translator {
namespace {

bool translateImageOp(Context &ctx, Instruction inst) {
  constexpr TexOp kImplicit = TexOp::Tex, kExplicit = TexOp::Txl;
  auto sample = [&](Sampling how) { translateSampling(ctx, inst, how); };
  switch (inst.op()) {
  case Op::SampledImage: translateSampledImage(ctx, inst); break;
  case Op::Image: translateImageOfSampledImage(ctx, inst); break;
  case Op::ImageSampleImplicitLod: sample({kImplicit}); break;
  case Op::ImageSampleExplicitLod: sample({kExplicit}); break;
  case Op::ImageSampleDrefImplicitLod: sample({.op = kImplicit, .compares = true}); break;
  case Op::ImageSampleDrefExplicitLod: sample({.op = kExplicit, .compares = true}); break;
  case Op::ImageSampleProjImplicitLod: sample({.op = kImplicit, .projects = true}); break;
  case Op::ImageSampleProjExplicitLod: sample({.op = kExplicit, .projects = true}); break;
  case Op::ImageSampleProjDrefImplicitLod:
    sample({.op = kImplicit, .projects = true, .compares = true});
    break;
  case Op::ImageSampleProjDrefExplicitLod:
    sample({.op = kExplicit, .projects = true, .compares = true});
    break;
  case Op::ImageFetch: sample({TexOp::Txf}); break;
  case Op::ImageGather: sample({TexOp::Tg4}); break;
  case Op::ImageDrefGather: sample({.op = TexOp::Tg4, .compares = true}); break;
  case Op::ImageSparseSampleImplicitLod: sample({.op = kImplicit, .sparse = true}); break;
  case Op::ImageSparseSampleExplicitLod: sample({.op = kExplicit, .sparse = true}); break;
  case Op::ImageSparseSampleDrefImplicitLod:
    sample({.op = kImplicit, .compares = true, .sparse = true});
    break;
  case Op::ImageSparseSampleDrefExplicitLod:
    sample({.op = kExplicit, .compares = true, .sparse = true});
    break;
  case Op::ImageSparseFetch: sample({.op = TexOp::Txf, .sparse = true}); break;
  case Op::ImageSparseGather: sample({.op = TexOp::Tg4, .sparse = true}); break;
  case Op::ImageSparseDrefGather:
    sample({.op = TexOp::Tg4, .compares = true, .sparse = true});
    break;
  case Op::FragmentFetchAMD: sample({TexOp::FragmentFetch}); break;
  case Op::FragmentMaskFetchAMD: translateImageQuery(ctx, inst, TexOp::FragmentMaskFetch); break;
  case Op::ImageQuerySize:
  case Op::ImageQuerySizeLod: translateImageQuery(ctx, inst, TexOp::Txs); break;
  case Op::ImageQueryLod: translateImageQuery(ctx, inst, TexOp::Lod); break;
  case Op::ImageQueryLevels: translateImageQuery(ctx, inst, TexOp::QueryLevels); break;
  case Op::ImageQuerySamples: translateImageQuery(ctx, inst, TexOp::TextureSamples); break;
  case Op::ImageRead: translateImageRead(ctx, inst, false); break;
  case Op::ImageSparseRead: translateImageRead(ctx, inst, true); break;
  case Op::ImageWrite: translateImageWrite(ctx, inst); break;
  case Op::ImageTexelPointer:
  case Op::UntypedImageTexelPointerEXT: translateTexelPointer(ctx, inst); break;
  case Op::ColorAttachmentReadEXT: translateTileRead(ctx, inst, Intrinsic::load_tile_color); break;
  case Op::DepthAttachmentReadEXT: translateTileRead(ctx, inst, Intrinsic::load_tile_depth); break;
  case Op::StencilAttachmentReadEXT:
    translateTileRead(ctx, inst, Intrinsic::load_tile_stencil);
    break;
  default: return false;
  }
  return true;
}

/// The rows that the emitter reads too.
bool translateFromTable(Context &ctx, Instruction inst) {
  switch (inst.op()) {
#define SPIRNIR_PLAIN(intrinsic, opcode)                                                           \
  case Op::opcode: translatePlain(ctx, inst, Intrinsic::intrinsic); return true;
#define SPIRNIR_LEGACY_GROUP SPIRNIR_PLAIN
#define SPIRNIR_GROUP(intrinsic, opcode)                                                           \
  case Op::opcode: translateGroupOp(ctx, inst, Intrinsic::intrinsic); return true;
#define SPIRNIR_REDUCTION(op, onBooleans, opcode)                                                  \
  case Op::opcode: translateReduction(ctx, inst, AluOp::op, onBooleans); return true;
#define SPIRNIR_AMD_REDUCTION(op, opcode) SPIRNIR_REDUCTION(op, false, opcode)
#define SPIRNIR_ATOMIC(op, opcode)                                                                 \
  case Op::opcode: translateAtomicUpdate(ctx, inst, AtomicOp::op); return true;
#include "spirv/Opcodes.def"
  default: return false;
  }
}

// OpFwidth: |∂p/∂x| + |∂p/∂y|.
void translateFwidth(Context &ctx, Instruction inst, Intrinsic alongX, Intrinsic alongY) {
  Instr *x = ctx.builder.fabs(IntrinsicBuilder(ctx, inst, alongX).read(2).build());
  Instr *y = ctx.builder.fabs(IntrinsicBuilder(ctx, inst, alongY).read(2).build());
  resultShape(ctx, inst, Number::Float);
  ctx.values.define(inst, ctx.builder.fadd(x, y));
}

} // namespace

void translateFeature(Context &ctx, Instruction inst) {
  using enum Intrinsic;
  using enum ScalarKind;
  switch (inst.op()) {
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR: return translateExtInst(ctx, inst);

  case Op::Fwidth: return translateFwidth(ctx, inst, ddx, ddy);
  case Op::FwidthFine: return translateFwidth(ctx, inst, ddx_fine, ddy_fine);
  case Op::FwidthCoarse: return translateFwidth(ctx, inst, ddx_coarse, ddy_coarse);

  case Op::Kill:
  case Op::TerminateInvocation: return translatePlain(ctx, inst, terminate);
  case Op::AbortKHR: return translateAbort(ctx, inst);
  case Op::EmitVertex:
  case Op::EmitStreamVertex: return translateStreamOp(ctx, inst, emit_vertex);
  case Op::EndPrimitive:
  case Op::EndStreamPrimitive: return translateStreamOp(ctx, inst, end_primitive);
  case Op::EmitMeshTasksEXT: return translateEmitMeshTasks(ctx, inst);
  case Op::ReadClockKHR: return defineClock(ctx, inst, readScope(ctx, inst[2]));

  case Op::AtomicISub:
  case Op::AtomicIIncrement:
  case Op::AtomicIDecrement: return translateAtomicUpdate(ctx, inst, AtomicOp::IAdd);
  case Op::AtomicLoad: return translateAtomicLoad(ctx, inst);
  case Op::AtomicStore: return translateAtomicStore(ctx, inst);
  case Op::AtomicCompareExchange: return translateCompareExchange(ctx, inst);
  case Op::ControlBarrier: return translateControlBarrier(ctx, inst);
  case Op::MemoryBarrier: return translateMemoryBarrier(ctx, inst);

  case Op::GroupNonUniformAllEqual:
  case Op::SubgroupAllEqualKHR: return translateAllEqual(ctx, inst);
  case Op::GroupNonUniformBallotBitCount: return translateBallotBitCount(ctx, inst);
  case Op::GroupNonUniformQuadSwap: return translateQuadSwap(ctx, inst);
  case Op::GroupNonUniformRotateKHR: return translateRotate(ctx, inst);
  case Op::GroupNonUniformPartitionEXT: return translatePartition(ctx, inst);
  case Op::GroupAll: return translateGroupOp(ctx, inst, vote_all);
  case Op::GroupAny: return translateGroupOp(ctx, inst, vote_any);
  case Op::GroupBroadcast: return translateGroupOp(ctx, inst, read_invocation);
  case Op::GroupIAdd: return translateReduction(ctx, inst, AluOp::iadd, false);
  case Op::GroupFAdd: return translateReduction(ctx, inst, AluOp::fadd, false);
  case Op::GroupFMin: return translateReduction(ctx, inst, AluOp::fmin, false);
  case Op::GroupUMin: return translateReduction(ctx, inst, AluOp::umin, false);
  case Op::GroupSMin: return translateReduction(ctx, inst, AluOp::imin, false);
  case Op::GroupFMax: return translateReduction(ctx, inst, AluOp::fmax, false);
  case Op::GroupUMax: return translateReduction(ctx, inst, AluOp::umax, false);
  case Op::GroupSMax: return translateReduction(ctx, inst, AluOp::imax, false);

  case Op::FmaKHR: return translateAlu(ctx, inst, AluOp::ffma, 2);
  case Op::SDot: return translateIntegerDot(ctx, inst, Int, Int, false);
  case Op::UDot: return translateIntegerDot(ctx, inst, Uint, Uint, false);
  case Op::SUDot: return translateIntegerDot(ctx, inst, Int, Uint, false);
  case Op::SDotAccSat: return translateIntegerDot(ctx, inst, Int, Int, true);
  case Op::UDotAccSat: return translateIntegerDot(ctx, inst, Uint, Uint, true);
  case Op::SUDotAccSat: return translateIntegerDot(ctx, inst, Int, Uint, true);
  case Op::FDot2MixAcc32VALVE:
  case Op::FDot2MixAcc16VALVE: return translateMixedDot(ctx, inst, 2);
  case Op::FDot4MixAcc32VALVE: return translateMixedDot(ctx, inst, 4);

  case Op::AssumeTrueKHR: return translateAssume(ctx, inst);
  case Op::ExpectKHR: return translateExpect(ctx, inst);
  case Op::FreezeKHR: return translateFreeze(ctx, inst);

  case Op::BufferPointerEXT: return translateBufferPointer(ctx, inst);
  case Op::RawAccessChainNV: return translateRawAccessChain(ctx, inst);

  default:
    if (!translateImageOp(ctx, inst) && !translateRayOp(ctx, inst) &&
        !translateFromTable(ctx, inst) && !translateCooperativeOp(ctx, inst) &&
        !translateRayProperty(ctx, inst) && !translateIntegerFunction(ctx, inst))
      failUnsupported(spv::info(inst.op()).known() ? "" : "opcode ", inst.op());
  }
}

bool translateWide(Context &ctx, Instruction inst) {
  return spv::info(inst.op()).hasType() &&
         (translateElementwiseOp(ctx, inst) || translateLongVectorOp(ctx, inst));
}

} // namespace spirnir::translator
