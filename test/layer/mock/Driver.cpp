#include "Driver.h"

#include "tool/Files.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"

#include <vulkan/vk_layer.h>

#include <cstring>
#include <dlfcn.h>

using namespace llvm;
using namespace spirnir::layer;

namespace {

bool offersHeaps = false;
/// A handle is an index from 1.
std::vector<std::string> modules;
uint64_t numPipelines = 0, numShaders = 0;
/// Each dispatchable handle points at a pointer that tells its family from others.
void *instanceObject = &instanceObject, *deviceObject = &deviceObject;

void receive(VkShaderStageFlagBits stage, StringRef code, const VkSpecializationInfo *values) {
  outs() << "stage " << format_hex(stage, 0) << (values ? " with" : " without") << " values\n";
  cantFail(spirnir::tool::writeFile(std::to_string(numShaders++) + ".got.spv", code));
}

template <typename Info> VkResult compile(const Info &info, VkPipeline *pipeline) {
  for (const VkPipelineShaderStageCreateInfo &stage : ArrayRef(info.pStages, info.stageCount))
    receive(stage.stage, modules[reinterpret_cast<uint64_t>(stage.module) - 1],
            stage.pSpecializationInfo);
  *pipeline = reinterpret_cast<VkPipeline>(++numPipelines); // NOLINT(*-int-to-ptr)
  return VK_SUCCESS;
}

template <typename Info>
VkResult createPipelines(VkDevice, VkPipelineCache, uint32_t, const Info *info,
                         const VkAllocationCallbacks *, VkPipeline *pipeline) {
  return compile(*info, pipeline);
}

VkResult createRayTracingPipelines(VkDevice, VkDeferredOperationKHR deferred, VkPipelineCache,
                                   uint32_t, const VkRayTracingPipelineCreateInfoKHR *info,
                                   const VkAllocationCallbacks *, VkPipeline *pipeline) {
  return deferred ? VK_OPERATION_DEFERRED_KHR : compile(*info, pipeline);
}

VkResult createShaders(VkDevice, uint32_t count, const VkShaderCreateInfoEXT *infos,
                       const VkAllocationCallbacks *, VkShaderEXT *) {
  for (const VkShaderCreateInfoEXT &info : ArrayRef(infos, count))
    receive(info.stage, {static_cast<const char *>(info.pCode), info.codeSize},
            info.pSpecializationInfo);
  return VK_SUCCESS;
}

VkResult createShaderModule(VkDevice, const VkShaderModuleCreateInfo *info,
                            const VkAllocationCallbacks *, VkShaderModule *module) {
  modules.emplace_back(reinterpret_cast<const char *>(info->pCode), info->codeSize);
  *module = reinterpret_cast<VkShaderModule>(uint64_t{modules.size()}); // NOLINT(*-int-to-ptr)
  return VK_SUCCESS;
}

void destroyShaderModule(VkDevice, VkShaderModule module, const VkAllocationCallbacks *) {
  modules[reinterpret_cast<uint64_t>(module) - 1].clear();
}

VkResult listExtensions(VkPhysicalDevice, const char *, uint32_t *count,
                        VkExtensionProperties *extensions) {
  *count = 1;
  if (extensions)
    *extensions = offersHeaps ? VkExtensionProperties{"VK_EXT_descriptor_heap", 1}
                              : VkExtensionProperties{"VK_KHR_maintenance5", 1};
  return VK_SUCCESS;
}

/// It answers whether or not it offers the extension, which shows a layer that does not look first.
void getProperties(VkPhysicalDevice, VkPhysicalDeviceProperties2 *properties) {
  auto *heap = static_cast<VkPhysicalDeviceDescriptorHeapPropertiesEXT *>(properties->pNext);
  heap->samplerDescriptorSize = 8;
  heap->imageDescriptorSize = 24;
  heap->bufferDescriptorSize = 40;
}

VkResult createInstance(const VkInstanceCreateInfo *, const VkAllocationCallbacks *,
                        VkInstance *instance) {
  *instance = reinterpret_cast<VkInstance>(&instanceObject);
  return VK_SUCCESS;
}

VkResult createDevice(VkPhysicalDevice, const VkDeviceCreateInfo *, const VkAllocationCallbacks *,
                      VkDevice *device) {
  *device = reinterpret_cast<VkDevice>(&deviceObject);
  return VK_SUCCESS;
}

template <typename Handle> PFN_vkVoidFunction lookUp(Handle, const char *name) {
  auto erased = [](auto function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  return StringSwitch<PFN_vkVoidFunction>(name)
      .Case("vkCreateInstance", erased(createInstance))
      .Case("vkCreateDevice", erased(createDevice))
      .Case("vkEnumerateDeviceExtensionProperties", erased(listExtensions))
      .Case("vkGetPhysicalDeviceProperties2", erased(getProperties))
      .Case("vkCreateShaderModule", erased(createShaderModule))
      .Case("vkDestroyShaderModule", erased(destroyShaderModule))
      .Case("vkCreateGraphicsPipelines", erased(&createPipelines<VkGraphicsPipelineCreateInfo>))
      .Case("vkCreateRayTracingPipelinesNV",
            erased(&createPipelines<VkRayTracingPipelineCreateInfoNV>))
      .Case("vkCreateRayTracingPipelinesKHR", erased(createRayTracingPipelines))
      .Case("vkCreateShadersEXT", erased(createShaders))
      .Default(nullptr);
}

void require(bool condition, const char *what) {
  if (condition)
    return;
  errs() << "cannot " << what << "\n";
  std::exit(1);
}

} // namespace

MockDevice createMockDevice(bool hasHeaps, bool isRobust) {
  offersHeaps = hasHeaps;
  void *library = dlopen(LAYER, RTLD_NOW);
  require(library, "load " LAYER);
  VkNegotiateLayerInterface layer{.loaderLayerInterfaceVersion = 2};
  reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(
      dlsym(library, "vkNegotiateLoaderLayerInterfaceVersion"))(&layer);

  VkLayerInstanceLink instanceLink{nullptr, lookUp};
  VkLayerInstanceCreateInfo instanceChain{
      VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&instanceLink}};
  VkInstanceCreateInfo instanceInfo{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &instanceChain};
  VkInstance instance;
  require(reinterpret_cast<PFN_vkCreateInstance>(layer.pfnGetInstanceProcAddr(
              nullptr, "vkCreateInstance"))(&instanceInfo, nullptr, &instance) == VK_SUCCESS,
          "create an instance");

  VkLayerDeviceLink deviceLink{nullptr, lookUp, lookUp};
  VkLayerDeviceCreateInfo deviceChain{
      VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&deviceLink}};
  VkPhysicalDeviceFeatures2 features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &deviceChain, {.robustBufferAccess = isRobust}};
  VkDeviceCreateInfo deviceInfo{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features};
  MockDevice device{.lookUp = layer.pfnGetDeviceProcAddr};
  reinterpret_cast<PFN_vkCreateDevice>(layer.pfnGetInstanceProcAddr(instance, "vkCreateDevice"))(
      reinterpret_cast<VkPhysicalDevice>(instance), &deviceInfo, nullptr, &device.handle);
  return device;
}
