/// Captures the shaders of one pipeline, and sends them through the IR and back.
#pragma once

#include "Settings.h"
#include "Vulkan.h"

#include "spirnir/Lowering.h"
#include "tool/Capture.h"

#include <span>
#include <vector>

namespace spirnir::layer {

using Words = std::vector<uint32_t>;

/// A shader as the application gave it.
struct StageCode {
  std::span<const uint32_t> code; ///< Empty if it came without SPIR-V.
  VkShaderStageFlagBits stage;
  const char *entryPoint;
  const VkSpecializationInfo *specialization;
};

struct Rewritten {
  /// For each stage, a module that holds only its entry point, with its specialization applied;
  /// empty where the driver is to get the original.
  std::vector<Words> modules;
  std::vector<std::string> refusals;
  /// Whether each stage could be added to the record.
  bool isRecorded = true;
};

/// Adds the stages to `record`, which says what kind of pipeline they make, and what the device's
/// descriptor sizes are. Stages that are linked are all rewritten, or none is.
Rewritten rewrite(std::span<const StageCode> stages, const Settings &settings,
                  const LoweringOptions &lowering, tool::PipelineRecord &record);

} // namespace spirnir::layer
