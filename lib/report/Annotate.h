// IR text with comments that say where each line came from, or what is wrong with it. It still
// parses.
#pragma once

#include "report/ModuleText.h"
#include "spirnir/Shader.h"

#include <map>

namespace spirnir::report {

/// Messages that are safe for a terminal, by the word offset of their SPIR-V instruction.
using Notes = std::multimap<uint32_t, std::string>;

/// A SPIR-V instruction stands beside the first of the lines that it became, and a line of source
/// above the first of its own. A note stands above its instruction's line, or with no such line at
/// the top. `module` may be empty.
std::string printAnnotated(std::span<const ShaderPtr> shaders, const ModuleText &module,
                           Notes notes = {});

} // namespace spirnir::report
