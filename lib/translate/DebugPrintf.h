// A driver has no use for NonSemantic.DebugPrintf, so only the interpreter's tool asks for it.
#pragma once

#include "spirnir/Translate.h"

namespace spirnir {

/// As translateFor(), but it makes `debug_printf` where that skips the instruction.
ShaderPtr translateWithDebugPrintf(std::optional<Environment> environment,
                                   std::span<const std::byte> bytes, const Options &options,
                                   Diagnostics &diagnostics);

} // namespace spirnir
