#include "Device.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spirnir::layer {
namespace {

/// Vulkan ignores `pStages`, which may then be any pointer, unless the pipeline itself defines
/// pre-rasterization or fragment shader state.
bool definesShaders(const VkGraphicsPipelineCreateInfo &pipeline) {
  if (const auto *parts = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
          pipeline.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT))
    return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
  const auto *linked = findInChain<VkPipelineLibraryCreateInfoKHR>(
      pipeline.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  return !(pipeline.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
         !(linked && linked->libraryCount);
}

} // namespace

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
}

StageReplacer::~StageReplacer() {
  for (VkShaderModule module : modules_)
    device_.next.destroyShaderModule(device_.handle, module, nullptr);
}

bool StageReplacer::replace(VkComputePipelineCreateInfo &pipeline) {
  return replace(pipeline.stage);
}

bool StageReplacer::replace(VkGraphicsPipelineCreateInfo &pipeline) {
  return !definesShaders(pipeline) || replace(pipeline.pStages, pipeline.stageCount);
}

bool StageReplacer::replace(VkRayTracingPipelineCreateInfoKHR &pipeline) {
  return replace(pipeline.pStages, pipeline.stageCount);
}

bool StageReplacer::replace(const VkPipelineShaderStageCreateInfo *&stages, uint32_t count) {
  auto &copies = stageArrays_.emplace_back(stages, stages + count);
  stages = copies.data();
  return all_of(copies, [&](VkPipelineShaderStageCreateInfo &stage) { return replace(stage); });
}

bool StageReplacer::replace(VkPipelineShaderStageCreateInfo &stage) {
  Expected<VkShaderModule> module = createReplacement(stage);
  if (!module) {
    bool fail = device_.settings.failOnError;
    log((fail ? "failing the pipeline: " : "keeping the original: ") +
        toString(module.takeError()));
    return !fail;
  }
  // A module takes precedence over code in the pNext chain, so the chain can stay.
  stage.module = *module;
  stage.pSpecializationInfo = nullptr;
  return true;
}

Expected<Words> StageReplacer::rewriteCode(const VkPipelineShaderStageCreateInfo &stage) {
  if (std::shared_ptr<const Words> code = device_.modules.find(stage.module))
    return rewrite(*code, stage, device_.settings);
  if (const auto *inlined = findInChain<VkShaderModuleCreateInfo>(
          stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO))
    return rewrite({inlined->pCode, inlined->codeSize / 4}, stage, device_.settings);
  return createStringError("a stage comes without its code, as one given by identifier does");
}

Expected<VkShaderModule>
StageReplacer::createReplacement(const VkPipelineShaderStageCreateInfo &stage) {
  Expected<Words> code = rewriteCode(stage);
  if (!code)
    return code.takeError();
  VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                .codeSize = code->size() * 4,
                                .pCode = code->data()};
  VkShaderModule &module = modules_.emplace_back();
  if (VkResult result = device_.next.createShaderModule(device_.handle, &info, nullptr, &module)) {
    modules_.pop_back();
    return createStringError("the driver refused a rewritten module with VkResult " +
                             Twine(result));
  }
  return module;
}

} // namespace spirnir::layer
