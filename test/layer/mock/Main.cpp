/// Makes one call through the layer to a mock driver, for the extensions that Debian 12's lavapipe
/// lacks. Each stage has the entry point "main", and 7 as specialization constant 0.

#include "Driver.h"

#include "tool/Module.h"
#include "tool/Tool.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"

#include <deque>

using namespace llvm;
using namespace spirnir;
using namespace spirnir::layer;

namespace {

enum class Call : uint8_t { Graphics, Rays, RaysNV, Objects };

cl::cat category(tool::optionCategory());
cl::list<std::string> paths(cl::Positional, cl::OneOrMore, category, cl::desc("<NAME.STAGE.spv>"));
cl::opt<Call> call(category, cl::desc("What to make"),
                   cl::values(clEnumValN(Call::Graphics, "graphics", "A graphics pipeline"),
                              clEnumValN(Call::Rays, "rays", "A deferred ray-tracing pipeline"),
                              clEnumValN(Call::RaysNV, "rays-nv", "One of VK_NV_ray_tracing"),
                              clEnumValN(Call::Objects, "objects", "Shader objects")));
cl::opt<uint32_t> flags("flags", category, cl::desc("The field `flags`"));
cl::opt<uint32_t> flags2("flags2", category, cl::desc("The flags in the pNext chain"));
cl::opt<bool> binary("binary", category, cl::desc("Say that the code is the driver's own"));
cl::opt<bool> heaps("heaps", category, cl::desc("Offer VK_EXT_descriptor_heap"));
cl::opt<bool> robust("robust", category, cl::desc("Enable robustBufferAccess"));

using Stages = ArrayRef<VkPipelineShaderStageCreateInfo>;

constexpr uint32_t kSeven = 7;
constexpr VkSpecializationMapEntry kEntry{0, 0, 4};
constexpr VkSpecializationInfo kValues{1, &kEntry, 4, &kSeven};

MockDevice device;
#define CALL(name, ...)                                                                            \
  reinterpret_cast<PFN_##name>(device.lookUp(device.handle, #name))(device.handle, __VA_ARGS__)

VkShaderStageFlagBits stageOf(StringRef path) {
  return StringSwitch<VkShaderStageFlagBits>(path.rsplit('.').first.rsplit('.').second)
      .Case("vert", VK_SHADER_STAGE_VERTEX_BIT)
      .Case("frag", VK_SHADER_STAGE_FRAGMENT_BIT)
      .Case("rgen", VK_SHADER_STAGE_RAYGEN_BIT_KHR)
      .Case("rmiss", VK_SHADER_STAGE_MISS_BIT_KHR)
      .Case("rchit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR)
      .Default(VK_SHADER_STAGE_COMPUTE_BIT);
}

template <typename Info> Info describe(VkStructureType type, Stages stages) {
  return {.sType = type,
          .flags = flags,
          .stageCount = static_cast<uint32_t>(stages.size()),
          .pStages = stages.data()};
}

VkResult createGraphics(Stages stages) {
  VkPipelineBinaryInfoKHR binaries{kPipelineBinaryInfo, nullptr, binary};
  VkPipelineCreateFlags2CreateInfoKHR chained{kPipelineCreateFlags2, &binaries, flags2};
  auto info = describe<VkGraphicsPipelineCreateInfo>(
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, stages);
  info.pNext = flags2.getNumOccurrences() ? &chained : chained.pNext;
  VkPipeline pipeline;
  return CALL(vkCreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
}

/// The first stage is the pipeline's own, and the others come from a library.
VkResult createRays(Stages stages) {
  constexpr VkStructureType type = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR;
  auto info = describe<VkRayTracingPipelineCreateInfoKHR>(type, stages.drop_front());
  info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  VkPipeline library, pipeline;
  if (VkResult result = CALL(vkCreateRayTracingPipelinesKHR, VK_NULL_HANDLE, VK_NULL_HANDLE, 1,
                             &info, nullptr, &library))
    return result;
  VkPipelineLibraryCreateInfoKHR libraries{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                           nullptr, 1, &library};
  info = describe<VkRayTracingPipelineCreateInfoKHR>(type, stages.take_front());
  info.pLibraryInfo = &libraries;
  auto deferred = reinterpret_cast<VkDeferredOperationKHR>(&device);
  return CALL(vkCreateRayTracingPipelinesKHR, deferred, VK_NULL_HANDLE, 1, &info, nullptr,
              &pipeline);
}

VkResult createRaysNV(Stages stages) {
  auto info = describe<VkRayTracingPipelineCreateInfoNV>(
      VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV, stages);
  VkPipeline pipeline;
  return CALL(vkCreateRayTracingPipelinesNV, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
}

VkResult createObjects(const std::deque<std::string> &modules) {
  std::vector<VkShaderCreateInfoEXT> infos;
  for (auto [path, code] : zip_equal(paths, modules))
    infos.push_back(
        {.sType = kShaderCreateInfo,
         .flags = flags,
         .stage = stageOf(path),
         .codeType = binary ? VK_SHADER_CODE_TYPE_BINARY_EXT : VK_SHADER_CODE_TYPE_SPIRV_EXT,
         .codeSize = code.size(),
         .pCode = code.data(),
         .pName = "main",
         .pSpecializationInfo = &kValues});
  std::vector<VkShaderEXT> shaders(infos.size());
  return CALL(vkCreateShadersEXT, infos.size(), infos.data(), nullptr, shaders.data());
}

tool::Status run() {
  device = createMockDevice(heaps, robust);
  std::deque<std::string> modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const std::string &path : paths) {
    if (Error error = tool::readModule(path).moveInto(modules.emplace_back()))
      return tool::report(std::move(error));
    VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = modules.back().size(),
                                  .pCode = reinterpret_cast<uint32_t *>(modules.back().data())};
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stageOf(path),
                      .pName = "main",
                      .pSpecializationInfo = &kValues});
    CALL(vkCreateShaderModule, &info, nullptr, &stages.back().module);
  }
  VkResult result = call == Call::Graphics ? createGraphics(stages)
                    : call == Call::Rays   ? createRays(stages)
                    : call == Call::RaysNV ? createRaysNV(stages)
                                           : createObjects(modules);
  outs() << "VkResult " << result << "\n";
  return tool::Status::Success;
}

} // namespace

int main(int argc, char **argv) { return tool::runTool(argc, argv, "Calls the layer", run); }
