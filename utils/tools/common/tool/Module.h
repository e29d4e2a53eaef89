/// Getting the bytes of a SPIR-V module from a file, through SPIRV-Tools where that is text.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace spirnir::tool {

/// Reads a binary as it is, or assembles text. A "; Version: 1.3" comment before the first
/// instruction sets the version, which is otherwise 1.6. Other formats are refused by name.
llvm::Expected<std::string> readModule(llvm::StringRef path);

/// `readModule` for a file that is already in memory.
llvm::Expected<std::string> decodeModule(llvm::StringRef path, std::string contents);

/// Runs the installed SPIRV-Tools validator under Vulkan's rules, with the relaxations that
/// devices may offer.
llvm::Error validateModule(llvm::StringRef path, llvm::StringRef bytes);

} // namespace spirnir::tool
