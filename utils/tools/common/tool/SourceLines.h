/// The source that a module embeds, and the line of it that each instruction came from.
#pragma once

#include "report/ModuleText.h"
#include "spirv/Instruction.h"

namespace spirnir::tool {

/// Fills in the files of `text`, and the places of its instructions, which are those of `framed`.
void addSourceLines(std::span<const spv::Instruction> framed, report::ModuleText &text);

} // namespace spirnir::tool
