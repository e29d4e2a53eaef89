/// Reading shaders from a file of IR text.
#pragma once

#include "spirnir/Text.h"
#include "tool/Tool.h"

namespace spirnir::tool {

/// One or more shaders that verify. An error shows its line, with a caret under the column.
llvm::Expected<std::vector<ShaderPtr>> readIr(llvm::StringRef path, const Limits &limits = {});

/// `readIr` for a file that is already in memory.
llvm::Expected<std::vector<ShaderPtr>> decodeIr(llvm::StringRef path, std::string contents,
                                                const Limits &limits = {});

} // namespace spirnir::tool
