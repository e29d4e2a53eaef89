// One draw on a device: its render pass, framebuffer, graphics pipeline and vertex buffers.
#pragma once

#include "device/Descriptors.h"
#include "device/Stages.h"

namespace spirnir::runner::device {

class Drawing {
public:
  /// It may fail().
  Drawing(Test &test, const Draw &draw, std::span<const uint32_t> indices, const Stages &stages,
          VkPipelineLayout layout, Mirrors &mirrors, Objects &owner);

  void record(VkCommandBuffer commands) const;

private:
  VkAttachmentReference attach(Attachment attachment);
  void createRenderPass();
  void bindVertices();
  void createPipeline(const Stages &stages, VkPipelineLayout layout);

  Test &test_;
  const Draw &draw_;
  const Pipeline &pipeline_;
  Mirrors &mirrors_;
  Objects &owner_;
  std::vector<VkAttachmentDescription> attachments_;
  std::vector<VkImageView> views_;
  std::vector<VkAttachmentReference> colors_; ///< By location.
  std::vector<VkVertexInputBindingDescription> bindings_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkBuffer> vertexBuffers_;
  std::vector<VkDeviceSize> offsets_;
  HostBuffer indices_;
  VkRenderPass renderPass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkPipeline handle_ = VK_NULL_HANDLE;
};

} // namespace spirnir::runner::device
