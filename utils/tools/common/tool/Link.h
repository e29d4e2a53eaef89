/// --link: matches the interfaces of consecutive stages.
#pragma once

#include "tool/Shaders.h"

namespace spirnir::tool {

/// Links the shaders in pipeline order, then runs the passes. `tables` gets a table for each pair,
/// even where that pair has a mismatch.
llvm::Error linkPipeline(std::span<const ShaderPtr> shaders, const PassPlan &passes,
                         std::string &tables, llvm::StringRef path = "",
                         llvm::raw_ostream &log = llvm::errs());

} // namespace spirnir::tool
