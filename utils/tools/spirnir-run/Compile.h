// From a script's shader to a SPIR-V module. glslang and spirv-opt are programs on PATH.
#pragma once

#include "Session.h"

namespace spirnir::runner {

llvm::Expected<std::string> compile(const Session &session, const ShaderSource &source);
/// What to call the shader in a message.
std::string placeOf(const Session &session, const ShaderSource &source);

/// `options` are passes of spirv-opt. An error is at `place`.
llvm::Expected<std::string> optimize(llvm::StringRef module, llvm::ArrayRef<std::string> options,
                                     llvm::StringRef place);

} // namespace spirnir::runner
