/// Getting the bytes of a SPIR-V module from a file, through SPIRV-Tools where that is text.
#pragma once

#include "spirnir/Enums.h"
#include "tool/ShaderFile.h"

namespace spirnir::tool {

/// Gives a binary as it is, or assembles text. Other formats are refused by name.
llvm::Expected<std::string> toModule(ShaderFile file);

/// `readShaderFile`, then `toModule`.
llvm::Expected<std::string> readModule(llvm::StringRef path);

/// Runs the installed SPIRV-Tools validator under the environment's rules, or else Vulkan's, with
/// the relaxations that devices may offer.
llvm::Error validateModule(llvm::StringRef path, llvm::StringRef bytes,
                           std::optional<Environment> environment);

} // namespace spirnir::tool
