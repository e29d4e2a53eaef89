/// The layer's part in one call that makes pipelines or shader objects. It finds the shaders in
/// each description, as its `pNext` chain decides, and points a copy of the description at their
/// rewritten code, which lives for that one call.
#pragma once

#include "Device.h"

namespace spirnir::layer {

class StageReplacer {
public:
  explicit StageReplacer(Device &device) : device_(device) {}
  StageReplacer(const StageReplacer &) = delete;
  ~StageReplacer();

  /// Each changes the caller's copy of a description; false means that the call must fail.
  bool replace(VkComputePipelineCreateInfo &pipeline);
  bool replace(VkGraphicsPipelineCreateInfo &pipeline);
  bool replace(VkRayTracingPipelineCreateInfoKHR &pipeline);
  bool replace(VkRayTracingPipelineCreateInfoNV &pipeline);
  bool replace(std::span<VkShaderCreateInfoEXT> shaders);

  /// Is told what the driver made of the descriptions of pipelines, in their order.
  void noteLibraries(const VkPipeline *pipelines);

private:
  using Stages = std::span<VkPipelineShaderStageCreateInfo>;

  Stages copyStages(const VkPipelineShaderStageCreateInfo *&stages, uint32_t count);
  template <typename Info>
  bool replace(const char *kind, const Info &pipeline, Stages stages,
               const VkPipelineLibraryCreateInfoKHR *libraries = nullptr);
  bool replaceTogether(std::span<VkShaderCreateInfoEXT *const> shaders);
  std::span<const uint32_t> codeOf(const VkPipelineShaderStageCreateInfo &stage);
  bool addLibraries(tool::PipelineRecord &record, const VkPipelineLibraryCreateInfoKHR *libraries);
  void dump(const tool::PipelineRecord &record) const;
  bool pointAt(Stages stages, std::span<const Words> code);
  bool tolerate(const llvm::Twine &refusal) const;

  Device &device_;
  std::vector<VkShaderModule> modules_;
  std::vector<std::shared_ptr<const Words>> code_;
  std::vector<std::vector<VkPipelineShaderStageCreateInfo>> stageArrays_;
  /// For each pipeline; null unless it is a library that later records will need.
  std::vector<std::shared_ptr<const tool::PipelineRecord>> libraries_;
};

} // namespace spirnir::layer
