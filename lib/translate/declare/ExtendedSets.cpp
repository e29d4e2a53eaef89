#include "translate/declare/ExtendedSets.h"

namespace spirnir::translator {

ExtendedSet importedSet(Instruction import) {
  static constexpr std::pair<std::string_view, ExtendedSet> kSets[] = {
      {"GLSL.std.450", ExtendedSet::Glsl},
      {"OpenCL.std", ExtendedSet::OpenCl},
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

} // namespace spirnir::translator
