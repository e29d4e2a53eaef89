// Tells the extended instruction sets apart.
#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// Of OpExtInst: after the result, the set and the number of the instruction.
inline constexpr uint32_t kFirstArgument = 4;

enum class ExtendedSet : uint8_t {
  Glsl,
  OpenCl,
  Ignorable, ///< Debug information and NonSemantic sets, which cannot change the meaning.
  AmdTrinary,
  AmdBallot,
  AmdGcn,
  AmdExplicitVertex,
};
/// For an OpExtInstImport; fails by name on a set that is not supported.
ExtendedSet importedSet(Instruction import);
ExtendedSet setOf(Context &ctx, Instruction extInst);

} // namespace spirnir::translator
