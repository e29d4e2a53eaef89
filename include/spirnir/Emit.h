// IR in, SPIR-V out. The module is built from the IR alone.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// One module, in the host's byte order, with an entry point for each shader. Its SPIR-V version is
/// the newest of the shaders'. They must verify, and are not changed. Empty after an error, which
/// is then the last diagnostic: IR that SPIR-V for the shaders' environment cannot express is
/// refused.
SPIRNIR_API std::vector<uint32_t> emitSpirv(std::span<const Shader *const> shaders,
                                            Diagnostics &diagnostics);

inline std::vector<uint32_t> emitSpirv(const Shader &shader, Diagnostics &diagnostics) {
  const Shader *only = &shader;
  return emitSpirv({&only, 1}, diagnostics);
}

} // namespace spirnir
