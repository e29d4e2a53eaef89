/// Sends one shader stage through the IR and back, by the public C API alone.
#pragma once

#include "llvm/Support/Error.h"

#include <vulkan/vulkan_core.h>

#include <span>
#include <string>
#include <vector>

namespace spirnir::layer {

using Words = std::vector<uint32_t>;

/// Writes one line to standard error.
void log(const llvm::Twine &message);

struct Settings {
  std::string passes;
  std::string dumpFolder;
  bool failOnError = false;

  /// Reads the SPIRNIR_LAYER_* variables, and makes the dump folder.
  static llvm::Expected<Settings> fromEnvironment();
};

/// A module that holds only the stage's entry point, with its specialization applied.
llvm::Expected<Words> rewrite(std::span<const uint32_t> code,
                              const VkPipelineShaderStageCreateInfo &stage,
                              const Settings &settings);

} // namespace spirnir::layer
