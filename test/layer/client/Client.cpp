/// A Vulkan application for the layer's tests. Each thread makes a pipeline with its own number
/// as specialization constant 0; each pipeline then runs, and its buffer is printed.

#include "Gpu.h"

#include "tool/Module.h"
#include "tool/Tool.h"

#include "llvm/Support/CommandLine.h"

#include <deque>
#include <thread>

using namespace llvm;
using namespace spirnir;

namespace {

cl::cat category(tool::optionCategory());
cl::list<std::string> paths(cl::Positional, cl::OneOrMore, category,
                            cl::desc("<compute> | <vertex> <fragment>"));
cl::opt<std::string> entry("entry", cl::init("main"), category, cl::desc("The entry point"));
cl::opt<bool> inlineCode("inline", category, cl::desc("Give the code through pNext"));
cl::opt<bool> libraries("libraries", category, cl::desc("Link the pipeline from libraries"));
cl::opt<bool> bigEndian("big-endian", category, cl::desc("Swap the bytes of each word"));
cl::opt<unsigned> deviceCount("devices", cl::init(1), category, cl::desc("How many devices"));
cl::opt<unsigned> threadCount("threads", cl::init(1), category, cl::desc("How many threads"));

/// A stage's description, and the module that it names, which goes with it.
class Stage {
public:
  Stage(const Gpu &gpu, VkShaderStageFlagBits stage, const std::string &code, uint32_t constant)
      : device_(gpu.device()), constant_(constant),
        code_{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
              .codeSize = code.size(),
              .pCode = reinterpret_cast<const uint32_t *>(code.data())},
        info_{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
              .stage = stage,
              .pName = entry.c_str(),
              .pSpecializationInfo = &specialization_} {
    if (inlineCode)
      info_.pNext = &code_;
    else
      check(vkCreateShaderModule(device_, &code_, nullptr, &info_.module), "vkCreateShaderModule");
  }
  Stage(const Stage &) = delete;
  ~Stage() { vkDestroyShaderModule(device_, info_.module, nullptr); }

  const VkPipelineShaderStageCreateInfo &info() const { return info_; }

private:
  VkDevice device_;
  uint32_t constant_;
  VkSpecializationMapEntry entry_{0, 0, 4};
  VkSpecializationInfo specialization_{1, &entry_, 4, &constant_};
  VkShaderModuleCreateInfo code_;
  VkPipelineShaderStageCreateInfo info_;
};

VkPipeline create(const Gpu &gpu, const Stage &compute) {
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = compute.info(),
                                   .layout = gpu.layout()};
  VkPipeline pipeline;
  check(vkCreateComputePipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return pipeline;
}

VkPipeline create(const Gpu &gpu, ArrayRef<VkPipelineShaderStageCreateInfo> stages,
                  const void *chain = nullptr, VkPipelineCreateFlags flags = 0) {
  VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo points{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
  VkViewport viewport{0, 0, 1, 1, 0, 1};
  VkRect2D scissor{{0, 0}, {1, 1}};
  VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                          .pNext = chain};
  VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    .pNext = &rendering,
                                    .flags = flags,
                                    .stageCount = static_cast<uint32_t>(stages.size()),
                                    .pStages = stages.data(),
                                    .pVertexInputState = &input,
                                    .pInputAssemblyState = &points,
                                    .pViewportState = &view,
                                    .pRasterizationState = &raster,
                                    .pMultisampleState = &samples,
                                    .pDepthStencilState = &depth,
                                    .layout = gpu.layout()};
  VkPipeline pipeline;
  check(vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return pipeline;
}

VkPipeline createLibrary(const Gpu &gpu, VkGraphicsPipelineLibraryFlagsEXT parts,
                         ArrayRef<VkPipelineShaderStageCreateInfo> stages = {}) {
  VkGraphicsPipelineLibraryCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts};
  return create(gpu, stages, &info, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
}

VkPipeline createPipeline(const Gpu &gpu, ArrayRef<std::string> modules, uint32_t constant) {
  if (modules.size() == 1)
    return create(gpu, Stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, modules[0], constant));
  Stage vertex(gpu, VK_SHADER_STAGE_VERTEX_BIT, modules[0], constant);
  Stage fragment(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, modules[1], constant);
  if (!libraries)
    return create(gpu, {vertex.info(), fragment.info()});

  VkPipeline parts[] = {
      createLibrary(gpu, VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT),
      createLibrary(gpu, VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
                    vertex.info()),
      createLibrary(gpu, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, fragment.info()),
      createLibrary(gpu, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)};
  VkPipelineLibraryCreateInfoKHR link{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr,
                                      std::size(parts), parts};
  return create(gpu, {}, &link);
}

void createAndRun(VkInstance instance, ArrayRef<std::string> modules) {
  std::deque<Gpu> gpus;
  while (gpus.size() < deviceCount)
    gpus.emplace_back(instance);

  std::vector<VkPipeline> pipelines(threadCount);
  std::vector<std::thread> threads(threadCount);
  for (unsigned i = 0; i < threadCount; ++i)
    threads[i] = std::thread(
        [&, i] { pipelines[i] = createPipeline(gpus[i % deviceCount], modules, i + 1); });
  for (std::thread &thread : threads)
    thread.join();

  auto point =
      modules.size() == 1 ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  for (unsigned i = 0; i < threadCount; ++i) {
    Gpu::Buffer buffer = gpus[i % deviceCount].run(pipelines[i], point);
    outs() << "buffer: " << buffer[0] << " " << buffer[1] << "\n";
  }
}

tool::Status run() {
  std::vector<std::string> modules;
  for (const std::string &path : paths) {
    if (Error error = tool::readModule(path).moveInto(modules.emplace_back()))
      return tool::report(std::move(error));
    for (auto word = modules.back().begin(); bigEndian && modules.back().end() - word >= 4;
         word += 4)
      std::reverse(word, word + 4);
  }
  VkInstance instance = createInstance();
  createAndRun(instance, modules);
  vkDestroyInstance(instance, nullptr);
  return tool::Status::Success;
}

} // namespace

int main(int argc, char **argv) { return tool::runTool(argc, argv, "Runs a pipeline", run); }
