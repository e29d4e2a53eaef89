// The IR as bytes, for pipeline caches, and a hash of it. docs/binary-format.md describes both.
#pragma once

#include "spirnir/Shader.h"

#include <array>

namespace spirnir {

/// Whether to keep what only people read: all names but the entry point's, and word offsets.
enum class Strip : bool { Nothing, NamesAndPositions };

/// Of a shader that verifies. The same shader gives the same bytes, on any machine. Files may be
/// joined. Empty after an error.
SPIRNIR_API std::vector<std::byte> serialize(const Shader &shader, Diagnostics &diagnostics,
                                             Strip strip = Strip::Nothing);

/// Any bytes are safe: the result is one or more shaders that verify, or none and an error.
SPIRNIR_API std::vector<ShaderPtr> deserialize(std::span<const std::byte> bytes,
                                               Diagnostics &diagnostics, const Limits &limits = {});

using ShaderHash = std::array<uint8_t, 16>;

/// Of all that a shader which verifies means: no name counts, nor any word offset. It is
/// cryptographic, so a cache may trust it with shaders from strangers. Empty after an error.
SPIRNIR_API std::optional<ShaderHash> hashShader(const Shader &shader, Diagnostics &diagnostics);

} // namespace spirnir
