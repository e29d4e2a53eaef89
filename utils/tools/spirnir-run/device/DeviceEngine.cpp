// Runs commands on a Vulkan device. A test opens its own device, and each command makes its own
// pipeline, copies its resources in, runs, waits, and copies them out.
#include "Engine.h"
#include "device/Drawing.h"
#include "support/Failure.h"

using llvm::Error, llvm::Expected;

namespace spirnir::runner::device {
namespace {

constexpr uint32_t kDefaultTimeoutMs = 120'000;

class DeviceEngine final : public Engine {
public:
  explicit DeviceEngine(Session &session)
      : session_(session), test_(session.test), programs_(session),
        lasting_(*session.settings.gpu, session.settings.gpu->createDevice(test_)),
        mirrors_(test_, lasting_) {
    lasting_.atEnd([device = lasting_.device] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(lasting_.device, lasting_.gpu.queueFamily, 0, &queue_);
  }

  Error dispatch(const Dispatch &dispatch, uint32_t line, interpret::Outcome &) override {
    auto work = [&](const Stages &stages, const Descriptors &descriptors, Objects &owner) {
      for (unsigned i = 0; i < 3; ++i)
        if (const uint32_t most = owner.gpu.properties.limits.maxComputeWorkGroupCount[i];
            dispatch.groups[i] > most)
          fail("the device runs at most ", most, " workgroups in dimension ", i);
      const VkComputePipelineCreateInfo info{.sType =
                                                 VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                             .stage = stages.infos().front(),
                                             .layout = descriptors.layout()};
      VkPipeline pipeline = VK_NULL_HANDLE;
      require(vkCreateComputePipelines(owner.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              "create the pipeline");
      owner.own(vkDestroyPipeline, pipeline);
      submit(owner, [&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        descriptors.record(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
        vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
      });
    };
    return run(dispatch.pipeline, line, work);
  }

  Error draw(const Draw &draw, std::span<const uint32_t> indices, uint32_t line) override {
    auto work = [&](const Stages &stages, const Descriptors &descriptors, Objects &owner) {
      const Drawing drawing(test_, draw, indices, stages, descriptors.layout(), mirrors_, owner);
      submit(owner, [&](VkCommandBuffer commands) {
        descriptors.record(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
        drawing.record(commands);
      });
    };
    return run(draw.pipeline, line, work);
  }

  Error clearSamples(uint32_t resource, const graphics::Color &color, uint32_t line) override {
    return session_.attempt(line, [&] {
      const graphics::Image cleared = test_.resources[resource].image();
      VkImage image = mirrors_.image(resource, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
      const VkImageSubresourceRange all{aspectsOf(*cleared.format), 0, 1, 0, 1};
      const Components texel = cleared.format->load(cleared.data);
      VkClearColorValue words{};
      std::copy_n(texel.begin(), 4, words.uint32);
      const VkClearDepthStencilValue depth{static_cast<float>(color[0]),
                                           static_cast<uint32_t>(std::max(color[1], 0.0))};
      Objects owner(lasting_.gpu, lasting_.device);
      submit(owner, [&](VkCommandBuffer commands) {
        if (cleared.format->isColor())
          vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &words, 1, &all);
        else
          vkCmdClearDepthStencilImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &depth, 1, &all);
      });
    });
  }

private:
  Error run(uint32_t position, uint32_t line,
            llvm::function_ref<void(const Stages &, const Descriptors &, Objects &)> work) {
    Expected<const Program &> program = programs_.get(position);
    if (!program)
      return program.takeError();
    return session_.attempt(line, [&] {
      const Pipeline &pipeline = test_.pipelines[position];
      if (pipeline.heap != kNone)
        fail("only the interpreter has a resource heap");
      Objects owner(lasting_.gpu, lasting_.device);
      const Stages stages(pipeline, *program, session_.settings.original, owner);
      work(stages, Descriptors(test_, pipeline, *program, mirrors_, owner), owner);
    });
  }

  void submit(Objects &owner, llvm::function_ref<void(VkCommandBuffer)> record) {
    const VkCommandBufferAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = owner.make(vkCreateCommandPool, vkDestroyCommandPool,
                                  {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .queueFamilyIndex = owner.gpu.queueFamily},
                                  "create a command pool"),
        .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    require(vkAllocateCommandBuffers(owner.device, &allocation, &commands), "allocate commands");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require(vkBeginCommandBuffer(commands, &begin), "record commands");
    mirrors_.recordUploads(commands);
    record(commands);
    mirrors_.recordDownloads(commands);
    require(vkEndCommandBuffer(commands), "record commands");

    VkFence fence = owner.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                               "create a fence");
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands};
    require(vkQueueSubmit(queue_, 1, &info, fence), "take the commands");
    // A script's own limit is for the hardware that it was written on, so it only ever adds time.
    const uint64_t timeoutMs = std::max(test_.timeoutMs, kDefaultTimeoutMs);
    const VkResult result =
        vkWaitForFences(owner.device, 1, &fence, VK_TRUE, timeoutMs * 1'000'000);
    if (result == VK_TIMEOUT) {
      owner.abandon();
      lasting_.abandon();
      fail("the device has not finished after ", timeoutMs, " ms");
    }
    require(result, "finish the commands");
    mirrors_.finishDownloads();
  }

  Session &session_;
  Test &test_;
  Programs programs_;
  Objects lasting_;
  Mirrors mirrors_;
  VkQueue queue_ = VK_NULL_HANDLE;
};

} // namespace
} // namespace spirnir::runner::device

std::unique_ptr<spirnir::runner::Engine> spirnir::runner::makeDeviceEngine(Session &session) {
  return std::make_unique<device::DeviceEngine>(session);
}
