/// Telling what a file of shaders holds from its contents, since people name them in many ways.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace spirnir::tool {

struct ShaderFile {
  enum class Kind : uint8_t { Binary, Assembly, IrText, IrBinary, OtherText };

  Kind kind;
  std::string name;     ///< For messages.
  std::string contents; ///< Text has been through `decodeText`.
  /// Of assembly: what a "; Version: 1.3" comment before the first instruction says.
  uint32_t version = 0x10600;

  bool holdsIr() const { return kind == Kind::IrText || kind == Kind::IrBinary; }
};

/// Refuses by name what no tool reads: GLSL, DXIL, an empty file and the like.
llvm::Expected<ShaderFile> readShaderFile(llvm::StringRef path);

} // namespace spirnir::tool
