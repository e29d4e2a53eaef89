// Tells the extended instruction sets apart.
#include "translate/ops/Features.h"

namespace spirnir::translator {

ExtendedSet importedSet(Instruction import) {
  static constexpr std::pair<std::string_view, ExtendedSet> kSets[] = {
      {"GLSL.std.450", ExtendedSet::Glsl},
      {"DebugInfo", ExtendedSet::Ignorable},
      {"OpenCL.DebugInfo.100", ExtendedSet::Ignorable},
      {"SPV_AMD_shader_trinary_minmax", ExtendedSet::AmdTrinary},
      {"SPV_AMD_shader_ballot", ExtendedSet::AmdBallot},
      {"SPV_AMD_gcn_shader", ExtendedSet::AmdGcn},
      {"SPV_AMD_shader_explicit_vertex_parameter", ExtendedSet::AmdExplicitVertex},
  };
  std::string_view imported = import.string(1);
  for (auto [known, set] : kSets)
    if (imported == known)
      return set;
  if (!imported.starts_with("NonSemantic."))
    fail("the extended instruction set \"", imported, "\" is not supported");
  return ExtendedSet::Ignorable;
}

ExtendedSet setOf(Context &ctx, Instruction extInst) {
  Instruction import = ctx.module.definition(extInst[2]);
  if (import.op() != Op::ExtInstImport)
    fail(ctx.describe(extInst[2]), " is not an extended instruction set");
  // Every import has passed importedSet() by now, so one word tells these two from all others.
  constexpr uint32_t kGlsl = 'G' | 'L' << 8 | 'S' << 16 | 'L' << 24;
  constexpr uint32_t kNonSemantic = 'N' | 'o' << 8 | 'n' << 16 | 'S' << 24;
  if (import[1] == kGlsl)
    return ExtendedSet::Glsl;
  return import[1] == kNonSemantic ? ExtendedSet::Ignorable : importedSet(import);
}

bool isIgnorable(Context &ctx, Instruction extInst) {
  return setOf(ctx, extInst) == ExtendedSet::Ignorable;
}

void translateExtInst(Context &ctx, Instruction inst) {
  switch (setOf(ctx, inst)) {
  case ExtendedSet::Glsl: return translateGlsl(ctx, inst);
  case ExtendedSet::Ignorable: return;
  case ExtendedSet::AmdTrinary: return translateAmdTrinary(ctx, inst);
  case ExtendedSet::AmdBallot: return translateAmdBallot(ctx, inst);
  case ExtendedSet::AmdGcn: return translateAmdGcn(ctx, inst);
  case ExtendedSet::AmdExplicitVertex:
    if (auto op = inst.as<spv::AmdShaderExplicitVertexParameter>(3);
        op != spv::AmdShaderExplicitVertexParameter::InterpolateAtVertexAMD)
      failUnsupported("the SPV_AMD_shader_explicit_vertex_parameter instruction ", op);
    return translateInterpolation(ctx, inst, Intrinsic::interp_deref_at_vertex);
  }
}

} // namespace spirnir::translator
