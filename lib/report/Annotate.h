// IR text with comments that say where each line came from. It still parses.
#pragma once

#include "report/ModuleText.h"
#include "spirnir/Shader.h"

namespace spirnir::report {

/// A SPIR-V instruction stands beside the first of the lines that it became, and a line of source
/// above the first of its own.
std::string printAnnotated(std::span<const ShaderPtr> shaders, const ModuleText &module);

} // namespace spirnir::report
