/// The forms that the tools write shaders in.
#pragma once

#include "spirnir/Shader.h"

#include "llvm/Support/Error.h"

namespace spirnir::tool {

/// Html and Scan need the module too, and Diff two inputs. None is for when only the shaders are
/// wanted.
enum class Format { Ir, Binary, StrippedBinary, Hash, Json, Spirv, Dot, Html, Scan, Diff, None };

inline bool isText(Format format) {
  return format != Format::Spirv && format != Format::Binary && format != Format::StrippedBinary;
}

/// One document that holds all the shaders, in a format that needs nothing else. An error names
/// `path`.
llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path);

} // namespace spirnir::tool
