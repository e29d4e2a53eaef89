/// Vulkan's header, and the few later structures that the layer must know whichever header it is
/// built with: applications and drivers use them all the same.
#pragma once

#include <vulkan/vulkan_core.h>

// NOLINTBEGIN(*-identifier-naming,*-enum-size): these are the specification's names and layouts.
#ifndef VK_KHR_maintenance5
struct VkPipelineCreateFlags2CreateInfoKHR {
  VkStructureType sType;
  const void *pNext;
  VkFlags64 flags;
};
#endif

#ifndef VK_KHR_pipeline_binary
struct VkPipelineBinaryInfoKHR {
  VkStructureType sType;
  const void *pNext;
  uint32_t binaryCount;
  const void *pPipelineBinaries;
};
#endif

#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
enum VkShaderCodeTypeEXT { VK_SHADER_CODE_TYPE_BINARY_EXT, VK_SHADER_CODE_TYPE_SPIRV_EXT };
inline constexpr VkFlags VK_SHADER_CREATE_LINK_STAGE_BIT_EXT = 1;
struct VkShaderCreateInfoEXT {
  VkStructureType sType;
  const void *pNext;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  VkShaderCodeTypeEXT codeType;
  size_t codeSize;
  const void *pCode;
  const char *pName;
  uint32_t setLayoutCount;
  const VkDescriptorSetLayout *pSetLayouts;
  uint32_t pushConstantRangeCount;
  const VkPushConstantRange *pPushConstantRanges;
  const VkSpecializationInfo *pSpecializationInfo;
};
using PFN_vkCreateShadersEXT = VkResult(VKAPI_PTR *)(VkDevice, uint32_t,
                                                     const VkShaderCreateInfoEXT *,
                                                     const VkAllocationCallbacks *, VkShaderEXT *);
#endif

#ifndef VK_EXT_descriptor_heap
struct VkPhysicalDeviceDescriptorHeapPropertiesEXT {
  VkStructureType sType;
  void *pNext;
  VkDeviceSize samplerHeapAlignment, resourceHeapAlignment;
  VkDeviceSize maxSamplerHeapSize, maxResourceHeapSize;
  VkDeviceSize minSamplerHeapReservedRange, minSamplerHeapReservedRangeWithEmbedded;
  VkDeviceSize minResourceHeapReservedRange;
  VkDeviceSize samplerDescriptorSize, imageDescriptorSize, bufferDescriptorSize;
  VkDeviceSize samplerDescriptorAlignment, imageDescriptorAlignment, bufferDescriptorAlignment;
  VkDeviceSize maxPushDataSize;
  size_t imageCaptureReplayOpaqueDataSize;
  uint32_t maxDescriptorHeapEmbeddedSamplers, samplerYcbcrConversionCount;
  VkBool32 sparseDescriptorHeaps, protectedDescriptorHeaps;
};
#endif
// NOLINTEND(*-identifier-naming,*-enum-size)

namespace spirnir::layer {

/// The `sType` of each structure above, and of VkPhysicalDeviceVulkan14Features.
inline constexpr auto kPipelineCreateFlags2 = static_cast<VkStructureType>(1000470005);
inline constexpr auto kPipelineBinaryInfo = static_cast<VkStructureType>(1000483002);
inline constexpr auto kShaderCreateInfo = static_cast<VkStructureType>(1000482002);
inline constexpr auto kDescriptorHeapProperties = static_cast<VkStructureType>(1000135008);
inline constexpr auto kVulkan14Features = static_cast<VkStructureType>(55);

/// The first structure of the given type in a `pNext` chain, or null.
template <typename T> const T *findInChain(const void *chain, VkStructureType type) {
  const auto *link = static_cast<const VkBaseInStructure *>(chain);
  while (link && link->sType != type)
    link = link->pNext;
  return reinterpret_cast<const T *>(link);
}

} // namespace spirnir::layer
