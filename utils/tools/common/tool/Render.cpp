#include "tool/Render.h"

#include "spirnir/Binary.h"
#include "spirnir/Emit.h"
#include "spirnir/Report.h"
#include "spirnir/Text.h"
#include "tool/Shaders.h"
#include "tool/Tool.h"

#include "llvm/ADT/StringExtras.h"

namespace spirnir::tool {

static llvm::Expected<std::string> renderSpirv(std::span<const ShaderPtr> shaders,
                                               llvm::StringRef path) {
  std::vector<const Shader *> pointers;
  for (const ShaderPtr &shader : shaders)
    pointers.push_back(shader.get());
  Diagnostics diagnostics;
  std::vector<uint32_t> words = emitSpirv(pointers, diagnostics);
  if (llvm::Error error = tell(diagnostics, path))
    return error;
  return std::string(reinterpret_cast<const char *>(words.data()), words.size() * 4);
}

static llvm::Expected<std::string> renderBinary(std::span<const ShaderPtr> shaders, Strip strip,
                                                llvm::StringRef path) {
  std::string file;
  Diagnostics diagnostics;
  for (const ShaderPtr &shader : shaders) {
    std::vector<std::byte> frame = serialize(*shader, diagnostics, strip);
    file.append(reinterpret_cast<const char *>(frame.data()), frame.size());
  }
  if (llvm::Error error = tell(diagnostics, path))
    return error;
  return file;
}

static llvm::Expected<std::string> renderHashes(std::span<const ShaderPtr> shaders,
                                                llvm::StringRef path) {
  std::string lines;
  Diagnostics diagnostics;
  for (const ShaderPtr &shader : shaders)
    if (std::optional<ShaderHash> hash = hashShader(*shader, diagnostics))
      lines += llvm::toHex(*hash, true) + '\n';
  if (llvm::Error error = tell(diagnostics, path))
    return error;
  return lines;
}

llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path) {
  switch (format) {
  case Format::Binary: return renderBinary(shaders, Strip::Nothing, path);
  case Format::StrippedBinary: return renderBinary(shaders, Strip::NamesAndPositions, path);
  case Format::Hash: return renderHashes(shaders, path);
  case Format::Json: return printJson(shaders);
  case Format::Spirv: return renderSpirv(shaders, path);
  case Format::Dot: return printDot(shaders);
  default: return printText(shaders);
  }
}

} // namespace spirnir::tool
