/// The forms that the spirnir tool writes.
#pragma once

#include "spirnir/Shader.h"

#include "llvm/Support/Error.h"

namespace spirnir::tool {

enum class Format { Ir, Json, Spirv };

/// One document that holds all the shaders. An error names `path`.
llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path);

} // namespace spirnir::tool
