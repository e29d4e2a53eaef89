/// What the layer keeps for one device, and its part in making modules and pipelines.
///
/// The application's modules go to the driver as they are, so their handles work in every call.
/// The layer keeps a copy of their code. Only when a pipeline names an entry point and its
/// specialization can it translate; it then points the stage at a rewritten module, which lives
/// for that one call.
#pragma once

#include "Rewriter.h"

#include <memory>
#include <mutex>
#include <unordered_map>

namespace spirnir::layer {

/// A map that several threads may use. A value outlives its removal while anyone holds it.
template <typename Key, typename Value> class SharedMap {
public:
  void insert(Key key, std::shared_ptr<Value> value) {
    std::scoped_lock lock(mutex_);
    values_[key] = std::move(value);
  }
  void erase(Key key) {
    std::scoped_lock lock(mutex_);
    values_.erase(key);
  }
  std::shared_ptr<Value> find(Key key) {
    std::scoped_lock lock(mutex_);
    auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second;
  }

private:
  std::mutex mutex_;
  std::unordered_map<Key, std::shared_ptr<Value>> values_;
};

/// The first structure of the given type in a `pNext` chain, or null.
template <typename T> const T *findInChain(const void *chain, VkStructureType type) {
  const auto *link = static_cast<const VkBaseInStructure *>(chain);
  while (link && link->sType != type)
    link = link->pNext;
  return reinterpret_cast<const T *>(link);
}

/// The functions of the next layer, or of the driver.
struct NextFunctions {
  NextFunctions(VkDevice device, PFN_vkGetDeviceProcAddr lookUp);

  PFN_vkGetDeviceProcAddr getDeviceProcAddr;
  PFN_vkDestroyDevice destroyDevice;
  PFN_vkCreateShaderModule createShaderModule;
  PFN_vkDestroyShaderModule destroyShaderModule;
  PFN_vkCreateGraphicsPipelines createGraphicsPipelines;
  PFN_vkCreateComputePipelines createComputePipelines;
  PFN_vkCreateRayTracingPipelinesKHR createRayTracingPipelines;
};

struct Device {
  Device(VkDevice handle, PFN_vkGetDeviceProcAddr lookUp, Settings settings)
      : handle(handle), next(handle, lookUp), settings(std::move(settings)) {}

  const VkDevice handle;
  const NextFunctions next;
  const Settings settings;
  SharedMap<VkShaderModule, const Words> modules;
};

/// Rewrites the stages of the pipelines of one call, and owns what they then point at.
class StageReplacer {
public:
  explicit StageReplacer(Device &device) : device_(device) {}
  StageReplacer(const StageReplacer &) = delete;
  ~StageReplacer();

  /// Each changes the caller's copy of a description; false means that the call must fail.
  bool replace(VkComputePipelineCreateInfo &pipeline);
  bool replace(VkGraphicsPipelineCreateInfo &pipeline);
  bool replace(VkRayTracingPipelineCreateInfoKHR &pipeline);

private:
  bool replace(const VkPipelineShaderStageCreateInfo *&stages, uint32_t count);
  bool replace(VkPipelineShaderStageCreateInfo &stage);
  llvm::Expected<Words> rewriteCode(const VkPipelineShaderStageCreateInfo &stage);
  llvm::Expected<VkShaderModule> createReplacement(const VkPipelineShaderStageCreateInfo &stage);

  Device &device_;
  std::vector<VkShaderModule> modules_;
  std::vector<std::vector<VkPipelineShaderStageCreateInfo>> stageArrays_;
};

} // namespace spirnir::layer
