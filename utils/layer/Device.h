/// What the layer keeps for one device.
///
/// The application's modules go to the driver as they are, so their handles work in every call.
/// The layer keeps a copy of their code. Only when a pipeline names an entry point and its
/// specialization can it translate.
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
  PFN_vkCreateRayTracingPipelinesNV createRayTracingPipelinesNV;
  PFN_vkDestroyPipeline destroyPipeline;
  PFN_vkCreateShadersEXT createShaders;
};

/// Those of the device's descriptors in a heap, if it has heaps. `lookUp` is the next layer's.
std::optional<tool::DescriptorSizes> askDescriptorSizes(VkInstance instance,
                                                        VkPhysicalDevice physical,
                                                        PFN_vkGetInstanceProcAddr lookUp);

/// What the passes must know of the features that the application enables.
LoweringOptions loweringFor(const VkDeviceCreateInfo &info);

struct Device {
  Device(VkDevice handle, PFN_vkGetDeviceProcAddr lookUp, Settings settings,
         std::optional<tool::DescriptorSizes> descriptorSizes, const LoweringOptions &lowering)
      : handle(handle), next(handle, lookUp), settings(std::move(settings)),
        descriptorSizes(descriptorSizes), lowering(lowering) {}

  const VkDevice handle;
  const NextFunctions next;
  const Settings settings;
  const std::optional<tool::DescriptorSizes> descriptorSizes;
  const LoweringOptions lowering;
  SharedMap<VkShaderModule, const Words> modules;
  /// While there is a dump: the stages that each library brings to a pipeline that links it.
  SharedMap<VkPipeline, const tool::PipelineRecord> libraries;
};

} // namespace spirnir::layer
