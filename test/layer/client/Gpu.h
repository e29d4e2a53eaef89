/// The least Vulkan that runs a pipeline once on lavapipe. The process's exit frees what it makes.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>

/// Exits with status 1, naming `what`, unless `result` is success.
void check(VkResult result, const char *what);

VkInstance createInstance();

/// A device, with one storage buffer at set 0, binding 0.
class Gpu {
public:
  using Buffer = std::array<uint32_t, 2>;

  explicit Gpu(VkInstance instance);
  Gpu(const Gpu &) = delete;
  ~Gpu() { vkDestroyDevice(device_, nullptr); }

  VkDevice device() const { return device_; }
  VkPipelineLayout layout() const { return layout_; }

  /// Clears the buffer, runs one workgroup or draws one point, and returns the buffer.
  Buffer run(VkPipeline pipeline, VkPipelineBindPoint bindPoint);

private:
  void createDevice(VkInstance instance);
  VkBuffer createBuffer();
  void bind(VkBuffer buffer);

  VkDevice device_;
  VkPipelineLayout layout_;
  VkDescriptorSet set_;
  VkCommandPool commandPool_;
  void *mapped_;
};
