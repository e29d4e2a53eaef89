#include "translate/ops/extended/ExtendedInstructions.h"

namespace spirnir::translator {

void translateExtInst(Context &ctx, Instruction inst) {
  switch (setOf(ctx, inst)) {
  case ExtendedSet::Glsl: return translateGlsl(ctx, inst);
  case ExtendedSet::Ignorable:
    if (ctx.keepsDebugPrintf)
      translateDebugPrintf(ctx, inst);
    return;
  case ExtendedSet::OpenCl: return checked<translateOpenCl>(ctx, inst);
  case ExtendedSet::AmdTrinary: return checked<translateAmdTrinary>(ctx, inst);
  case ExtendedSet::AmdBallot: return checked<translateAmdBallot>(ctx, inst);
  case ExtendedSet::AmdGcn: return checked<translateAmdGcn>(ctx, inst);
  case ExtendedSet::AmdExplicitVertex:
    if (auto op = inst.as<spv::AmdShaderExplicitVertexParameter>(3);
        op != spv::AmdShaderExplicitVertexParameter::InterpolateAtVertexAMD)
      failUnsupported("the SPV_AMD_shader_explicit_vertex_parameter instruction ", op);
    return checked<translateInterpolation, Intrinsic::interp_deref_at_vertex>(ctx, inst);
  }
}

} // namespace spirnir::translator
