#include "StageReplacer.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spirnir::layer {
namespace {

/// Flags in the chain take the place of the field, whatever that holds.
template <typename Info> bool isLibrary(const Info &pipeline) {
  const auto *chained =
      findInChain<VkPipelineCreateFlags2CreateInfoKHR>(pipeline.pNext, kPipelineCreateFlags2);
  return (chained ? chained->flags : pipeline.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

/// With binaries, Vulkan ignores the modules of the stages, which may then be any handles.
bool hasBinaries(const void *chain) {
  const auto *binaries = findInChain<VkPipelineBinaryInfoKHR>(chain, kPipelineBinaryInfo);
  return binaries && binaries->binaryCount;
}

const VkPipelineLibraryCreateInfoKHR *librariesOf(const VkGraphicsPipelineCreateInfo &pipeline) {
  return findInChain<VkPipelineLibraryCreateInfoKHR>(
      pipeline.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

/// Vulkan ignores `pStages`, which may then be any pointer, unless the pipeline itself defines
/// pre-rasterization or fragment shader state.
bool definesShaders(const VkGraphicsPipelineCreateInfo &pipeline) {
  if (const auto *parts = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
          pipeline.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT))
    return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
  const VkPipelineLibraryCreateInfoKHR *linked = librariesOf(pipeline);
  return !isLibrary(pipeline) && !(linked && linked->libraryCount);
}

bool hasShaderGroups(const VkGraphicsPipelineCreateInfo &pipeline) {
  const auto *groups = findInChain<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
      pipeline.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
  return groups && groups->groupCount;
}

} // namespace

StageReplacer::~StageReplacer() {
  for (VkShaderModule module : modules_)
    device_.next.destroyShaderModule(device_.handle, module, nullptr);
}

bool StageReplacer::replace(VkComputePipelineCreateInfo &pipeline) {
  return replace("compute", pipeline, {&pipeline.stage, 1});
}

bool StageReplacer::replace(VkGraphicsPipelineCreateInfo &pipeline) {
  // The first group must name the pipeline's own stages, and a chain cannot be changed.
  if (hasShaderGroups(pipeline)) {
    libraries_.emplace_back();
    return tolerate("a pipeline has the shader groups of VK_NV_device_generated_commands");
  }
  Stages stages;
  if (definesShaders(pipeline))
    stages = copyStages(pipeline.pStages, pipeline.stageCount);
  return replace("graphics", pipeline, stages, librariesOf(pipeline));
}

bool StageReplacer::replace(VkRayTracingPipelineCreateInfoKHR &pipeline) {
  return replace("ray_tracing", pipeline, copyStages(pipeline.pStages, pipeline.stageCount),
                 pipeline.pLibraryInfo);
}

bool StageReplacer::replace(VkRayTracingPipelineCreateInfoNV &pipeline) {
  return replace("ray_tracing", pipeline, copyStages(pipeline.pStages, pipeline.stageCount));
}

StageReplacer::Stages StageReplacer::copyStages(const VkPipelineShaderStageCreateInfo *&stages,
                                                uint32_t count) {
  auto &copies = stageArrays_.emplace_back(stages, stages + count);
  stages = copies.data();
  return copies;
}

template <typename Info>
bool StageReplacer::replace(const char *kind, const Info &pipeline, Stages stages,
                            const VkPipelineLibraryCreateInfoKHR *libraries) {
  bool isBinary = hasBinaries(pipeline.pNext);
  std::vector<StageCode> given;
  for (const VkPipelineShaderStageCreateInfo &stage : stages)
    given.push_back({isBinary ? std::span<const uint32_t>() : codeOf(stage), stage.stage,
                     stage.pName, stage.pSpecializationInfo});

  auto record = std::make_shared<tool::PipelineRecord>(
      tool::PipelineRecord{kind, isLibrary(pipeline), device_.descriptorSizes});
  bool knowsLibraries = addLibraries(*record, libraries);
  Rewritten rewritten = rewrite(given, device_.settings, device_.lowering, *record);
  bool isRecorded = knowsLibraries && rewritten.isRecorded && !device_.settings.dumpFolder.empty();
  if (isRecorded)
    dump(*record);
  libraries_.emplace_back(isRecorded && record->isLibrary ? record : nullptr);
  return all_of(rewritten.refusals, [&](StringRef refusal) { return tolerate(refusal); }) &&
         pointAt(stages, rewritten.modules);
}

bool StageReplacer::replace(std::span<VkShaderCreateInfoEXT> shaders) {
  std::vector<VkShaderCreateInfoEXT *> linked;
  for (VkShaderCreateInfoEXT &shader : shaders) {
    if (shader.flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT)
      linked.push_back(&shader);
    else if (!replaceTogether(std::array{&shader}))
      return false;
  }
  return replaceTogether(linked);
}

bool StageReplacer::replaceTogether(std::span<VkShaderCreateInfoEXT *const> shaders) {
  std::vector<StageCode> given;
  for (const VkShaderCreateInfoEXT *shader : shaders) {
    given.push_back({{}, shader->stage, shader->pName, shader->pSpecializationInfo});
    if (shader->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
      given.back().code = {static_cast<const uint32_t *>(shader->pCode), shader->codeSize / 4};
  }
  tool::PipelineRecord record{"shader_objects", /*isLibrary=*/false, device_.descriptorSizes};
  Rewritten rewritten = rewrite(given, device_.settings, device_.lowering, record);
  if (rewritten.isRecorded)
    dump(record);
  for (auto [shader, module] : zip_equal(shaders, rewritten.modules)) {
    if (module.empty())
      continue;
    const Words &code = *code_.emplace_back(std::make_shared<Words>(std::move(module)));
    shader->pCode = code.data();
    shader->codeSize = code.size() * 4;
    shader->pSpecializationInfo = nullptr;
  }
  return all_of(rewritten.refusals, [&](StringRef refusal) { return tolerate(refusal); });
}

std::span<const uint32_t> StageReplacer::codeOf(const VkPipelineShaderStageCreateInfo &stage) {
  if (std::shared_ptr<const Words> code = device_.modules.find(stage.module))
    return *code_.emplace_back(std::move(code));
  if (const auto *inlined = findInChain<VkShaderModuleCreateInfo>(
          stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO))
    return {inlined->pCode, inlined->codeSize / 4};
  return {};
}

bool StageReplacer::addLibraries(tool::PipelineRecord &record,
                                 const VkPipelineLibraryCreateInfoKHR *libraries) {
  for (uint32_t i = 0; libraries && i < libraries->libraryCount; ++i) {
    auto library = device_.libraries.find(libraries->pLibraries[i]);
    if (!library)
      return false;
    append_range(record.stages, library->stages);
  }
  return true;
}

void StageReplacer::noteLibraries(const VkPipeline *pipelines) {
  for (auto [index, record] : enumerate(libraries_))
    if (record && pipelines[index])
      device_.libraries.insert(pipelines[index], record);
}

/// Before the driver sees the pipeline, so that the record is there if the driver crashes on it.
void StageReplacer::dump(const tool::PipelineRecord &record) const {
  if (record.stages.empty() || device_.settings.dumpFolder.empty())
    return;
  std::string json = record.toJson();
  device_.settings.dump(tool::digest(json) + tool::kRecordSuffix, json);
}

/// Changes all the stages that have code, or none.
bool StageReplacer::pointAt(Stages stages, std::span<const Words> code) {
  std::vector<VkShaderModule> made(stages.size());
  for (auto [module, words] : zip_equal(made, code)) {
    if (words.empty())
      continue;
    VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = words.size() * 4,
                                  .pCode = words.data()};
    if (VkResult result = device_.next.createShaderModule(device_.handle, &info, nullptr, &module))
      return tolerate("the driver refused a rewritten module with VkResult " + Twine(result));
    modules_.push_back(module);
  }
  for (auto [stage, module] : zip_equal(stages, made)) {
    if (!module)
      continue;
    // A module takes precedence over code in the pNext chain, so the chain can stay.
    stage.module = module;
    stage.pSpecializationInfo = nullptr;
  }
  return true;
}

/// Says what could not be done, and whether the call goes on.
bool StageReplacer::tolerate(const Twine &refusal) const {
  const Settings &settings = device_.settings;
  bool fails = settings.failOnError && !settings.captureOnly;
  const char *outcome = settings.captureOnly ? "not captured: " : "keeping the original: ";
  log((fails ? "failing the pipeline: " : outcome) + refusal);
  return !fails;
}

} // namespace spirnir::layer
