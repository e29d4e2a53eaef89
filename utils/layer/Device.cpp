#include "Device.h"

#include "llvm/ADT/STLExtras.h"

namespace spirnir::layer {

NextFunctions::NextFunctions(VkDevice device, PFN_vkGetDeviceProcAddr lookUp)
    : getDeviceProcAddr(lookUp) {
  auto load = [&]<typename Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(lookUp(device, name));
  };
  load(destroyDevice, "vkDestroyDevice");
  load(createShaderModule, "vkCreateShaderModule");
  load(destroyShaderModule, "vkDestroyShaderModule");
  load(createGraphicsPipelines, "vkCreateGraphicsPipelines");
  load(createComputePipelines, "vkCreateComputePipelines");
  load(createRayTracingPipelines, "vkCreateRayTracingPipelinesKHR");
  load(createRayTracingPipelinesNV, "vkCreateRayTracingPipelinesNV");
  load(destroyPipeline, "vkDestroyPipeline");
  load(createShaders, "vkCreateShadersEXT");
}

static bool offers(VkPhysicalDevice physical, PFN_vkEnumerateDeviceExtensionProperties enumerate,
                   llvm::StringRef extension) {
  uint32_t count = 0;
  if (enumerate(physical, nullptr, &count, nullptr) != VK_SUCCESS)
    return false;
  std::vector<VkExtensionProperties> offered(count);
  return enumerate(physical, nullptr, &count, offered.data()) >= VK_SUCCESS &&
         llvm::any_of(offered, [&](const auto &entry) { return entry.extensionName == extension; });
}

std::optional<tool::DescriptorSizes> askDescriptorSizes(VkInstance instance,
                                                        VkPhysicalDevice physical,
                                                        PFN_vkGetInstanceProcAddr lookUp) {
  auto enumerate = reinterpret_cast<PFN_vkEnumerateDeviceExtensionProperties>(
      lookUp(instance, "vkEnumerateDeviceExtensionProperties"));
  auto getProperties = reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(
      lookUp(instance, "vkGetPhysicalDeviceProperties2"));
  if (!getProperties || !offers(physical, enumerate, "VK_EXT_descriptor_heap"))
    return std::nullopt;
  VkPhysicalDeviceDescriptorHeapPropertiesEXT heap{.sType = kDescriptorHeapProperties};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &heap};
  getProperties(physical, &properties);
  // For an application of Vulkan 1.0, the loader answers in the driver's place and skips the chain.
  if (!heap.samplerDescriptorSize)
    return std::nullopt;
  return tool::DescriptorSizes{static_cast<uint32_t>(heap.samplerDescriptorSize),
                               static_cast<uint32_t>(heap.imageDescriptorSize),
                               static_cast<uint32_t>(heap.bufferDescriptorSize)};
}

LoweringOptions loweringFor(const VkDeviceCreateInfo &info) {
  const auto *chained = findInChain<VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const VkPhysicalDeviceFeatures *features = chained ? &chained->features : info.pEnabledFeatures;
  // With either of these, any pipeline or stage may ask for robust access by itself.
  bool isOnRequest =
      findInChain<void>(info.pNext,
                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT) ||
      findInChain<void>(info.pNext, kVulkan14Features);
  LoweringOptions lowering;
  lowering.ubo.robust = lowering.ssbo.robust =
      isOnRequest || (features && features->robustBufferAccess);
  return lowering;
}

} // namespace spirnir::layer
