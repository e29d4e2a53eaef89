/// The forms that the tools write shaders in.
#pragma once

#include "spirnir/Shader.h"

#include "llvm/Support/Error.h"

namespace spirnir::tool {

/// Html and Scan need the module too. None is for when only the shaders are wanted.
enum class Format { Ir, Json, Spirv, Dot, Html, Scan, None };

/// One document that holds all the shaders, in a format that needs nothing else. An error names
/// `path`.
llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path);

/// `writeFile` for what was rendered. A terminal is spared binaries, and gets IR text in colour
/// unless NO_COLOR is set; a tool gains the option --color by calling this.
llvm::Error writeOutput(llvm::StringRef path, Format format, llvm::StringRef contents);

} // namespace spirnir::tool
