/// VK_LAYER_SPIRNIR_roundtrip: the loader's interface, and the Vulkan calls that the layer takes.

#include "StageReplacer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <vulkan/vk_layer.h>

namespace spirnir::layer {
namespace {

struct Instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr getInstanceProcAddr;
  PFN_vkDestroyInstance destroyInstance;
  Settings settings;
};

/// A dispatchable handle starts with the loader's table, which an instance shares with its
/// physical devices.
void *dispatchKey(const void *handle) { return *static_cast<void *const *>(handle); }

// Never destroyed: an application may destroy its device from an exit handler.
auto &instances = *new SharedMap<void *, const Instance>;
auto &devices = *new SharedMap<void *, Device>;

/// No exception may reach the application.
template <typename Body> VkResult guarded(Body body) {
  try {
    return body();
  } catch (const std::bad_alloc &) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

/// Takes this layer's link off the loader's list, which leaves the list ready for the next layer.
template <typename LoaderInfo> auto *takeLink(const void *chain, VkStructureType type) {
  const auto *info = findInChain<LoaderInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO)
    info = findInChain<LoaderInfo>(info->pNext, type);
  auto *link = info->u.pLayerInfo;
  const_cast<LoaderInfo *>(info)->u.pLayerInfo = link->pNext;
  return link;
}

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkInstance *instance) {
  return guarded([&] {
    llvm::Expected<Settings> settings = Settings::fromEnvironment();
    if (!settings) {
      log(toString(settings.takeError()));
      return VK_ERROR_INITIALIZATION_FAILED;
    }
    PFN_vkGetInstanceProcAddr lookUp =
        takeLink<VkLayerInstanceCreateInfo>(info->pNext,
                                            VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
            ->pfnNextGetInstanceProcAddr;
    auto create = reinterpret_cast<PFN_vkCreateInstance>(lookUp(nullptr, "vkCreateInstance"));
    if (VkResult result = create(info, allocator, instance))
      return result;
    auto destroy = reinterpret_cast<PFN_vkDestroyInstance>(lookUp(*instance, "vkDestroyInstance"));
    instances.insert(dispatchKey(*instance),
                     std::make_shared<Instance>(Instance{*instance, lookUp, destroy, *settings}));
    return VK_SUCCESS;
  });
}

VKAPI_ATTR void VKAPI_CALL destroyInstance(VkInstance handle,
                                           const VkAllocationCallbacks *allocator) {
  auto instance = instances.find(dispatchKey(handle));
  instances.erase(dispatchKey(handle));
  instance->destroyInstance(handle, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical,
                                            const VkDeviceCreateInfo *info,
                                            const VkAllocationCallbacks *allocator,
                                            VkDevice *device) {
  return guarded([&] {
    auto instance = instances.find(dispatchKey(physical));
    VkLayerDeviceLink *link =
        takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    auto create = reinterpret_cast<PFN_vkCreateDevice>(
        link->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice"));
    auto sizes = askDescriptorSizes(instance->handle, physical, instance->getInstanceProcAddr);
    if (VkResult result = create(physical, info, allocator, device))
      return result;
    devices.insert(dispatchKey(*device),
                   std::make_shared<Device>(*device, link->pfnNextGetDeviceProcAddr,
                                            instance->settings, sizes, loweringFor(*info)));
    return VK_SUCCESS;
  });
}

VKAPI_ATTR void VKAPI_CALL destroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator) {
  auto device = devices.find(dispatchKey(handle));
  devices.erase(dispatchKey(handle));
  device->next.destroyDevice(handle, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL createShaderModule(VkDevice handle,
                                                  const VkShaderModuleCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkShaderModule *module) {
  return guarded([&] {
    auto device = devices.find(dispatchKey(handle));
    auto code = std::make_shared<Words>(info->pCode, info->pCode + info->codeSize / 4);
    if (VkResult result = device->next.createShaderModule(handle, info, allocator, module))
      return result;
    device->modules.insert(*module, std::move(code));
    return VK_SUCCESS;
  });
}

VKAPI_ATTR void VKAPI_CALL destroyShaderModule(VkDevice handle, VkShaderModule module,
                                               const VkAllocationCallbacks *allocator) {
  auto device = devices.find(dispatchKey(handle));
  // First, because another thread may be given the same handle as soon as the driver frees it.
  device->modules.erase(module);
  device->next.destroyShaderModule(handle, module, allocator);
}

/// Calls `create` with the device and with `infos`, or copies of them whose stages are rewritten.
template <typename Info, typename Create>
VkResult createPipelines(VkDevice handle, const Info *infos, uint32_t count, VkPipeline *pipelines,
                         Create create) {
  std::fill_n(pipelines, count, VK_NULL_HANDLE);
  return guarded([&] {
    auto device = devices.find(dispatchKey(handle));
    std::vector<Info> copies(infos, infos + count);
    StageReplacer replacer(*device);
    if (!llvm::all_of(copies, [&](Info &info) { return replacer.replace(info); }))
      return VK_ERROR_UNKNOWN;
    VkResult result = create(*device, device->settings.captureOnly ? infos : copies.data());
    replacer.noteLibraries(pipelines);
    return result;
  });
}

template <auto NextFunction, typename Info>
VKAPI_ATTR VkResult VKAPI_CALL createPlainPipelines(VkDevice handle, VkPipelineCache cache,
                                                    uint32_t count, const Info *infos,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkPipeline *pipelines) {
  return createPipelines(handle, infos, count, pipelines, [&](Device &device, const Info *given) {
    return (device.next.*NextFunction)(handle, cache, count, given, allocator, pipelines);
  });
}

VKAPI_ATTR VkResult VKAPI_CALL
createRayTracingPipelines(VkDevice handle, VkDeferredOperationKHR deferred, VkPipelineCache cache,
                          uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                          const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  // The copies live only for this call, and a record needs the handle of each library, so the work
  // is never deferred.
  return createPipelines(handle, infos, count, pipelines, [&](Device &device, const auto *given) {
    VkResult result = device.next.createRayTracingPipelines(handle, VK_NULL_HANDLE, cache, count,
                                                            given, allocator, pipelines);
    return deferred && result == VK_SUCCESS ? VK_OPERATION_NOT_DEFERRED_KHR : result;
  });
}

VKAPI_ATTR void VKAPI_CALL destroyPipeline(VkDevice handle, VkPipeline pipeline,
                                           const VkAllocationCallbacks *allocator) {
  auto device = devices.find(dispatchKey(handle));
  device->libraries.erase(pipeline);
  device->next.destroyPipeline(handle, pipeline, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL createShaders(VkDevice handle, uint32_t count,
                                             const VkShaderCreateInfoEXT *infos,
                                             const VkAllocationCallbacks *allocator,
                                             VkShaderEXT *shaders) {
  std::fill_n(shaders, count, VK_NULL_HANDLE);
  return guarded([&] {
    auto device = devices.find(dispatchKey(handle));
    std::vector<VkShaderCreateInfoEXT> copies(infos, infos + count);
    StageReplacer replacer(*device);
    if (!replacer.replace(copies))
      return VK_ERROR_UNKNOWN;
    return device->next.createShaders(handle, count, copies.data(), allocator, shaders);
  });
}

template <typename Function> PFN_vkVoidFunction erased(Function function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice device, const char *name);

/// Our function of that name in place of `next`, unless `next` is null: the device lacks it.
PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction next) {
  if (!next)
    return nullptr;
  return llvm::StringSwitch<PFN_vkVoidFunction>(name)
      .Case("vkGetDeviceProcAddr", erased(getDeviceProcAddr))
      .Case("vkDestroyDevice", erased(destroyDevice))
      .Case("vkCreateShaderModule", erased(createShaderModule))
      .Case("vkDestroyShaderModule", erased(destroyShaderModule))
      .Case("vkCreateGraphicsPipelines",
            erased(createPlainPipelines<&NextFunctions::createGraphicsPipelines,
                                        VkGraphicsPipelineCreateInfo>))
      .Case("vkCreateComputePipelines",
            erased(createPlainPipelines<&NextFunctions::createComputePipelines,
                                        VkComputePipelineCreateInfo>))
      .Case("vkCreateRayTracingPipelinesKHR", erased(createRayTracingPipelines))
      .Case("vkCreateRayTracingPipelinesNV",
            erased(createPlainPipelines<&NextFunctions::createRayTracingPipelinesNV,
                                        VkRayTracingPipelineCreateInfoNV>))
      .Case("vkDestroyPipeline", erased(destroyPipeline))
      .Case("vkCreateShadersEXT", erased(createShaders))
      .Default(next);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice device, const char *name) {
  return intercept(name, devices.find(dispatchKey(device))->next.getDeviceProcAddr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getInstanceProcAddr(VkInstance handle, const char *name) {
  PFN_vkVoidFunction own = llvm::StringSwitch<PFN_vkVoidFunction>(name)
                               .Case("vkGetInstanceProcAddr", erased(getInstanceProcAddr))
                               .Case("vkCreateInstance", erased(createInstance))
                               .Case("vkDestroyInstance", erased(destroyInstance))
                               .Case("vkCreateDevice", erased(createDevice))
                               .Default(nullptr);
  if (own || !handle)
    return own;
  auto instance = instances.find(dispatchKey(handle));
  return instance ? intercept(name, instance->getInstanceProcAddr(handle, name)) : nullptr;
}

} // namespace
} // namespace spirnir::layer

extern "C" [[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
  constexpr uint32_t version = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < version)
    return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = version;
  pVersionStruct->pfnGetInstanceProcAddr = spirnir::layer::getInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = spirnir::layer::getDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
