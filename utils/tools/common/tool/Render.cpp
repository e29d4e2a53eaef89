#include "tool/Render.h"

#include "report/Color.h"
#include "spirnir/Emit.h"
#include "spirnir/Report.h"
#include "spirnir/Text.h"
#include "tool/Files.h"
#include "tool/Shaders.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"

namespace cl = llvm::cl;
using llvm::sys::Process;

namespace spirnir::tool {
namespace {

enum class When { Auto, Always, Never };

cl::opt<When> colorFlag(
    takeOptionName("color"), cl::cat(optionCategory()), cl::ValueOptional,
    cl::desc("When to colour IR text"),
    cl::values(clEnumValN(When::Auto, "auto", "On a terminal, unless NO_COLOR is set"),
               clEnumValN(When::Always, "always", "Always"), clEnumValN(When::Always, "", "Always"),
               clEnumValN(When::Never, "never", "Never")));

bool wantsColor(bool isTerminal) {
  if (colorFlag != When::Auto)
    return colorFlag == When::Always;
  return isTerminal && Process::GetEnv("TERM") != "dumb" &&
         Process::GetEnv("NO_COLOR").value_or("").empty();
}

llvm::Expected<std::string> renderSpirv(std::span<const ShaderPtr> shaders, llvm::StringRef path) {
  std::vector<const Shader *> pointers;
  for (const ShaderPtr &shader : shaders)
    pointers.push_back(shader.get());
  Diagnostics diagnostics;
  std::vector<uint32_t> words = emitSpirv(pointers, diagnostics);
  if (llvm::Error error = tell(diagnostics, path))
    return error;
  return std::string(reinterpret_cast<const char *>(words.data()), words.size() * 4);
}

} // namespace

llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path) {
  switch (format) {
  case Format::Json: return printJson(shaders);
  case Format::Spirv: return renderSpirv(shaders, path);
  case Format::Dot: return printDot(shaders);
  default: return printText(shaders);
  }
}

llvm::Error writeOutput(llvm::StringRef path, Format format, llvm::StringRef contents) {
  bool isTerminal = path == "-" && Process::StandardOutIsDisplayed();
  if (format == Format::Spirv && isTerminal)
    return fail(Status::Usage, "", "a binary is not for a terminal; name a file with -o");
  if (format == Format::Ir && wantsColor(isTerminal))
    return writeFile(path, report::colorize(contents));
  return writeFile(path, contents);
}

} // namespace spirnir::tool
