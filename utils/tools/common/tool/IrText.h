/// Reading shaders from a file of IR, as text or binary.
#pragma once

#include "spirnir/Text.h"
#include "tool/ShaderFile.h"

namespace spirnir::tool {

/// One or more shaders that verify. An error in text shows its line, with a caret under the column.
llvm::Expected<std::vector<ShaderPtr>> toShaders(const ShaderFile &file, const Limits &limits);

} // namespace spirnir::tool
