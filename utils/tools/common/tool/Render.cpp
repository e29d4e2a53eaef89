#include "tool/Render.h"

#include "spirnir/Emit.h"
#include "spirnir/Report.h"
#include "spirnir/Text.h"
#include "tool/Shaders.h"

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

llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path) {
  switch (format) {
  case Format::Json: return printJson(shaders);
  case Format::Spirv: return renderSpirv(shaders, path);
  case Format::Dot: return printDot(shaders);
  default: return printText(shaders);
  }
}

} // namespace spirnir::tool
