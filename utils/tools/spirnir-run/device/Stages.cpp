#include "device/Stages.h"

#include "spirnir/Emit.h"
#include "support/Failure.h"

#include "llvm/ADT/bit.h"

#include <cstring>

namespace spirnir::runner::device {
namespace {

/// In the host's byte order.
std::vector<uint32_t> wordsOf(const std::string &module) {
  constexpr uint32_t kMagic = 0x07230203;
  std::vector<uint32_t> words(module.size() / 4);
  if (words.size() < 5)
    fail("the module is too short to be SPIR-V");
  std::memcpy(words.data(), module.data(), words.size() * 4);
  if (words[0] != kMagic)
    for (uint32_t &word : words)
      word = llvm::byteswap(word);
  if (words[0] != kMagic)
    fail("the module is not SPIR-V");
  return words;
}

std::vector<uint32_t> emit(const Shader &shader) {
  Diagnostics diagnostics;
  std::vector<uint32_t> words = emitSpirv(shader, diagnostics);
  if (words.empty())
    fail("cannot write the ", shader.stage(), " shader as SPIR-V: ", diagnostics.back().message);
  return words;
}

/// 0 if the device's own choice will do.
uint32_t subgroupSizeFor(const Gpu &gpu, uint32_t wanted, VkShaderStageFlagBits stage) {
  const VkPhysicalDeviceSubgroupSizeControlProperties &sizes = gpu.subgroupSizes;
  const bool canChoose = sizes.requiredSubgroupSizeStages & stage;
  const uint32_t least = canChoose ? sizes.minSubgroupSize : gpu.subgroups.subgroupSize;
  const uint32_t most = canChoose ? sizes.maxSubgroupSize : gpu.subgroups.subgroupSize;
  if (wanted >= PipelineStage::kSmallestSubgroup)
    wanted = wanted == PipelineStage::kSmallestSubgroup ? least : most;
  if (wanted && (wanted < least || wanted > most || !llvm::has_single_bit(wanted)))
    fail("the test needs subgroups of ", wanted, ", and the device's are from ", least, " to ",
         most);
  return canChoose ? wanted : 0;
}

} // namespace

Stages::Stages(const Pipeline &pipeline, const Program &program, bool original, Objects &owner) {
  for (const auto [stage, module, shader] :
       llvm::zip(pipeline.stages, program.modules, program.shaders)) {
    const Stage kind = shader ? shader->stage() : *stage.options.stage;
    if (!pipeline.isGraphics && kind != Stage::Compute)
      fail("on a device, a case runs only a compute shader, not a ", kind,
           " shader; a script can draw");
    Details &details = details_.emplace_back();
    details.entryPoint = shader ? std::string(shader->name()) : *stage.options.entryPoint;
    const std::vector<uint32_t> words = original ? wordsOf(module) : emit(*shader);
    if (original)
      specialize(stage.options, details);

    VkPipelineShaderStageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = static_cast<VkShaderStageFlagBits>(1U << static_cast<unsigned>(kind)),
        .module = owner.make(vkCreateShaderModule, vkDestroyShaderModule,
                             {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                              .codeSize = words.size() * sizeof(uint32_t),
                              .pCode = words.data()},
                             "create a shader module"),
        .pName = details.entryPoint.c_str(),
        .pSpecializationInfo = &details.specialization};
    if (stage.fullSubgroups)
      info.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    if (stage.varyingSubgroups)
      info.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    if (const uint32_t size = subgroupSizeFor(owner.gpu, stage.subgroupSize, info.stage)) {
      details.subgroup = {
          VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
          size};
      info.pNext = &details.subgroup;
    }
    infos_.push_back(info);
  }
}

void Stages::specialize(const Options &options, Details &details) {
  // Of several for one ID, the last counts.
  std::set<uint32_t> seen;
  for (const Specialization &constant : llvm::reverse(options.specializations)) {
    if (!seen.insert(constant.id).second)
      continue;
    details.entries.push_back({constant.id, countOf(details.values) * 8, constant.size});
    details.values.push_back(constant.bits);
  }
  details.specialization = {countOf(details.entries), details.entries.data(),
                            details.values.size() * 8, details.values.data()};
}

} // namespace spirnir::runner::device
