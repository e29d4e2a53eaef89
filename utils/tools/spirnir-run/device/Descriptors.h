// A pipeline's layout, with its descriptor sets written and its push constants ready.
#pragma once

#include "Programs.h"
#include "device/Mirrors.h"

namespace spirnir::runner::device {

class Descriptors {
public:
  /// It fail()s where a shader uses what the test does not bind, since a driver would not check.
  Descriptors(Test &test, const Pipeline &pipeline, const Program &program, Mirrors &mirrors,
              Objects &owner);

  VkPipelineLayout layout() const { return layout_; }
  void record(VkCommandBuffer commands, VkPipelineBindPoint point) const;

private:
  /// The elements of one binding, by their index.
  struct Array {
    std::optional<DescriptorKind> kind;
    uint32_t count = 0;
    std::map<uint32_t, const Binding *> elements;
  };

  void matchWith(const Shader &shader);
  void createSets();
  void write(VkWriteDescriptorSet write, DescriptorKind kind, const Binding &binding);
  VkDescriptorBufferInfo describeBuffer(DescriptorKind kind, const Binding &binding);
  VkBufferView viewTexels(DescriptorKind kind, const Binding &binding);
  VkSampler createSampler(const graphics::Sampler &sampler);

  Test &test_;
  Mirrors &mirrors_;
  Objects &owner_;
  std::map<std::pair<uint32_t, uint32_t>, Array> arrays_; ///< By set and binding.
  std::vector<uint8_t> pushConstants_;
  std::vector<VkDescriptorSet> sets_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
};

/// Of some levels of an image.
VkImageView createView(Objects &owner, VkImage image, const graphics::ImageShape &shape,
                       VkImageAspectFlags aspects, uint32_t firstLevel, uint32_t levels);

} // namespace spirnir::runner::device
