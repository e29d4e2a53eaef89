// A pipeline's shaders as a device takes them: written from the IR, or else untouched.
#pragma once

#include "Programs.h"
#include "device/Objects.h"

#include <deque>

namespace spirnir::runner::device {

class Stages {
public:
  /// It may fail().
  Stages(const Pipeline &pipeline, const Program &program, bool original, Objects &owner);

  std::span<const VkPipelineShaderStageCreateInfo> infos() const { return infos_; }

private:
  /// What an info points to.
  struct Details {
    std::string entryPoint;
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint64_t> values;
    VkSpecializationInfo specialization{};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup{};
  };

  static void specialize(const Options &options, Details &details);

  std::deque<Details> details_;
  std::vector<VkPipelineShaderStageCreateInfo> infos_;
};

} // namespace spirnir::runner::device
