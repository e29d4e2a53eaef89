// The IR as text, which loses nothing but word offsets. docs/text-format.md describes it.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// A whole file: the format's version, then the shaders. It is UTF-8 and safe for a terminal.
/// Running out of memory for it is a std::bad_alloc, as for any string.
SPIRNIR_API std::string printText(const Shader &shader);
SPIRNIR_API std::string printText(std::span<const ShaderPtr> shaders);

/// Any bytes are safe: the result is one or more shaders that verify, or none and an error with
/// its line and its column in bytes.
SPIRNIR_API std::vector<ShaderPtr> parseText(std::string_view text, Diagnostics &diagnostics,
                                             const Limits &limits = {});

} // namespace spirnir
