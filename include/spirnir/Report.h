// Views of shaders for other programs. docs/dumps.md describes them.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// Each entry point's size, variables and properties, as JSON.
SPIRNIR_API std::string printJson(const Shader &shader);
SPIRNIR_API std::string printJson(std::span<const ShaderPtr> shaders);

/// The control flow of every function, as one graph for Graphviz.
SPIRNIR_API std::string printDot(std::span<const ShaderPtr> shaders);

} // namespace spirnir
