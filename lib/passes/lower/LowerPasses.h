// The passes that `backend` adds to `driver`. Each returns whether it changed the shader, and may
// fail().
#pragma once

#include "spirnir/Lowering.h"

namespace spirnir {

class VariableAccesses;

bool lowerDescriptors(Shader &shader, const LoweringOptions &options);
/// As lowerDescriptors(), but for buffers alone.
bool lowerBufferDescriptors(Shader &shader, const LoweringOptions &options);
bool lowerExplicitIo(Shader &shader, const LoweringOptions &options);
bool lowerIo(Shader &shader, const LoweringOptions &options);
bool lowerSystemValues(Shader &shader);
bool lowerAluToScalar(Shader &shader, const LoweringOptions &options);
bool lowerPhisToScalar(Shader &shader);
bool convertFromSsa(Shader &shader);

/// Which variables lowerIndirectDerefs() takes.
struct IndirectVariables {
  Flags<Mode> modes;
  uint32_t maxWords = kNone;   ///< Of 32 bits.
  uint32_t maxSelects = kNone; ///< Of scalars, for all its accesses.
  bool (*only)(const Variable *) = nullptr;
};
bool lowerIndirectDerefs(Shader &shader, const IndirectVariables &which);
/// For a caller that has listed the accesses of those modes.
bool lowerIndirectDerefs(Shader &shader, const IndirectVariables &which,
                         VariableAccesses &accesses);

inline bool isDistance(const Variable *variable) {
  return variable->io().builtIn == BuiltIn::ClipDistance ||
         variable->io().builtIn == BuiltIn::CullDistance;
}

/// The modes are shader_in, shader_out or both.
bool lowerIoToTemporaries(Shader &shader, Flags<Mode> modes);
/// The same, for the outputs that it saves an access of.
bool promoteOutputs(Shader &shader);

} // namespace spirnir
