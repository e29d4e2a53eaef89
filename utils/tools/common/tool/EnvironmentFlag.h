/// The option --env.
#pragma once

#include "tool/Tool.h"

#include "spirnir/Enums.h"

#include "llvm/Support/CommandLine.h"

namespace spirnir::tool {

class EnvironmentFlag {
public:
  /// Empty when it is not given, which leaves the choice to the module.
  std::optional<Environment> get() const {
    return flag_.getNumOccurrences() ? std::optional<Environment>(flag_) : std::nullopt;
  }

private:
  llvm::cl::opt<Environment> flag_{
      "env", llvm::cl::cat(optionCategory()), llvm::cl::desc("The API that the module is for"),
      llvm::cl::values(
          clEnumValN(Environment::Vulkan, "vulkan", "the default"),
          clEnumValN(Environment::OpenGl, "opengl", "as GL_ARB_gl_spirv has it"),
          clEnumValN(Environment::OpenCl, "opencl", "the default with the Kernel capability"))};
};

} // namespace spirnir::tool
