#include "device/Descriptors.h"

#include "analysis/info/GatherInfo.h"
#include "graphics/BoundImages.h"
#include "ir/Descriptors.h"
#include "support/Failure.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::runner::device {
namespace {

/// Past this, an array is more likely a slip than a test.
constexpr uint32_t kMaxArrayElements = 1 << 16;

/// A binding that a case gives can serve any kind of descriptor that it has the parts for.
bool canServe(const Test &test, const Binding &binding, DescriptorKind kind) {
  using enum DescriptorKind;
  if (binding.kind)
    return binding.kind == kind ||
           (binding.kind == CombinedImageSampler && (kind == Sampler || kind == SampledImage));
  if (binding.resource == kNone || kind == Sampler)
    return kind == Sampler && binding.sampler;
  const std::optional<graphics::ImageShape> &shape = test.resources[binding.resource].shape;
  if (!shape)
    return kind == UniformBuffer || kind == StorageBuffer;
  if (shape->dim == ImageDim::Buffer)
    return kind == UniformTexelBuffer || kind == StorageTexelBuffer;
  return kind == SampledImage || kind == StorageImage ||
         (kind == CombinedImageSampler && binding.sampler);
}

} // namespace

VkImageView createView(Objects &owner, VkImage image, const graphics::ImageShape &shape,
                       VkImageAspectFlags aspects, uint32_t firstLevel, uint32_t levels) {
  // By ImageDim.
  constexpr VkImageViewType kArrayed[] = {VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                          VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
  const auto dim = static_cast<size_t>(shape.dim);
  return owner.make(vkCreateImageView, vkDestroyImageView,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .image = image,
                     .viewType = shape.arrayed ? kArrayed[dim] : static_cast<VkImageViewType>(dim),
                     .format = static_cast<VkFormat>(shape.format->number),
                     .subresourceRange = {aspects, firstLevel, levels, 0, shape.layers}},
                    "create an image view");
}

Descriptors::Descriptors(Test &test, const Pipeline &pipeline, const Program &program,
                         Mirrors &mirrors, Objects &owner)
    : test_(test), mirrors_(mirrors), owner_(owner) {
  for (const Binding &binding : pipeline.bindings) {
    Array &array = arrays_[{binding.at.set, binding.at.binding}];
    array.kind = binding.kind;
    array.count = std::max(array.count, std::min(binding.at.element, kMaxArrayElements) + 1);
    array.elements[binding.at.element] = &binding;
  }
  if (pipeline.pushConstants != kNone)
    pushConstants_ = mirrors.relocated(pipeline.pushConstants);
  for (const ShaderPtr &shader : program.shaders)
    if (shader)
      matchWith(*shader);
  std::erase_if(arrays_, [](const auto &entry) { return !entry.second.kind; });
  pushConstants_.resize(llvm::alignTo(pushConstants_.size(), 4));
  createSets();

  for (const auto &[place, array] : arrays_)
    for (uint32_t i = 0; i < array.count; ++i) {
      // Every element needs a descriptor, even one that the shader never reaches.
      auto given = array.elements.find(i);
      write({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
             .dstSet = sets_[place.first],
             .dstBinding = place.second,
             .dstArrayElement = i,
             .descriptorCount = 1,
             .descriptorType = static_cast<VkDescriptorType>(*array.kind)},
            *array.kind, *(given == array.elements.end() ? array.elements.begin() : given)->second);
    }
}

void Descriptors::matchWith(const Shader &shader) {
  const ShaderInfo info = gatherShaderInfo(shader);
  for (const DescriptorUse &use : info.descriptors) {
    auto found = arrays_.find({use.set, use.binding});
    if (found == arrays_.end())
      fail("the test gives no ", use.kind, " at ", graphics::describe({use.set, use.binding}));
    Array &array = found->second;
    for (const auto &[index, binding] : array.elements)
      if (!canServe(test_, *binding, use.kind))
        fail("the shader has a ", use.kind, " at ", graphics::describe(binding->at),
             ", and the test gives something else");
    const Binding &first = *array.elements.begin()->second;
    const bool isCombined = use.kind <= DescriptorKind::SampledImage &&
                            canServe(test_, first, DescriptorKind::CombinedImageSampler);
    array.kind = isCombined ? DescriptorKind::CombinedImageSampler : use.kind;
    array.count = std::max(array.count, use.count);
  }
  // A buffer needs its descriptor even if the shader only compares its pointer.
  for (const Variable *variable : shader.variables())
    if (auto found = arrays_.find({variable->descriptorSet(), variable->binding()});
        found != arrays_.end() && !found->second.kind && isBufferMode(variable->mode()))
      found->second.kind = variable->mode() == Mode::Ubo ? DescriptorKind::UniformBuffer
                                                         : DescriptorKind::StorageBuffer;
  const uint64_t read = uint64_t{info.pushConstantOffset} + info.pushConstantSize;
  const uint32_t most = owner_.gpu.properties.limits.maxPushConstantsSize;
  if (std::max<uint64_t>(read, pushConstants_.size()) > most)
    fail("the device has only ", most, " bytes of push constants");
  pushConstants_.resize(std::max<uint64_t>(read, pushConstants_.size()));
}

void Descriptors::createSets() {
  const uint32_t mostSets = owner_.gpu.properties.limits.maxBoundDescriptorSets;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  for (const auto &[place, array] : arrays_) {
    if (place.first >= mostSets || place.second >= kMaxArrayElements ||
        array.count > kMaxArrayElements)
      fail(graphics::describe({place.first, place.second}), " is past the device's ", mostSets,
           " sets, or past ", kMaxArrayElements, " bindings or elements");
    const auto type = static_cast<VkDescriptorType>(*array.kind);
    bindings.resize(place.first + 1);
    bindings.back().push_back({place.second, type, array.count, VK_SHADER_STAGE_ALL});
    sizes.push_back({type, array.count});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(bindings.size());
  for (const std::vector<VkDescriptorSetLayoutBinding> &set : bindings)
    layouts.push_back(owner_.make(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, countOf(set), set.data()},
        "create a descriptor set layout"));
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, countOf(pushConstants_)};
  layout_ = owner_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                         countOf(layouts), layouts.data(), range.size ? 1U : 0U, &range},
                        "create a pipeline layout");
  if (layouts.empty())
    return;
  VkDescriptorPool pool = owner_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                      {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0,
                                       countOf(layouts), countOf(sizes), sizes.data()},
                                      "create a descriptor pool");
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pool, countOf(layouts), layouts.data()};
  sets_.resize(layouts.size());
  require(vkAllocateDescriptorSets(owner_.device, &info, sets_.data()), "allocate descriptor sets");
}

void Descriptors::write(VkWriteDescriptorSet write, DescriptorKind kind, const Binding &binding) {
  using enum DescriptorKind;
  if (!canServe(test_, binding, kind))
    fail("the elements at ", graphics::describe({binding.at.set, binding.at.binding}),
         " differ in kind");
  VkDescriptorBufferInfo buffer{};
  VkBufferView texels = VK_NULL_HANDLE;
  VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (kind == Sampler || kind == CombinedImageSampler)
    image.sampler = createSampler(*binding.sampler);
  if (kind == UniformBuffer || kind == StorageBuffer) {
    buffer = describeBuffer(kind, binding);
  } else if (kind == UniformTexelBuffer || kind == StorageTexelBuffer) {
    texels = viewTexels(kind, binding);
  } else if (kind != Sampler) {
    const graphics::ImageShape &shape = *test_.resources[binding.resource].shape;
    const VkImageAspectFlags all = aspectsOf(*shape.format), first = all & (0 - all);
    const bool isStorage = kind == StorageImage;
    image.imageView = createView(
        owner_,
        mirrors_.image(binding.resource,
                       isStorage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT),
        shape, first, binding.baseLevel, isStorage ? 1 : shape.levels - binding.baseLevel);
  }
  write.pImageInfo = &image;
  write.pBufferInfo = &buffer;
  write.pTexelBufferView = &texels;
  vkUpdateDescriptorSets(owner_.device, 1, &write, 0, nullptr);
}

VkDescriptorBufferInfo Descriptors::describeBuffer(DescriptorKind kind, const Binding &binding) {
  const VkPhysicalDeviceLimits &limits = owner_.gpu.properties.limits;
  const uint64_t alignment = kind == DescriptorKind::UniformBuffer
                                 ? limits.minUniformBufferOffsetAlignment
                                 : limits.minStorageBufferOffsetAlignment;
  if (binding.offset % alignment)
    fail("the device needs the offset at ", graphics::describe(binding.at), " to be a multiple of ",
         alignment);
  return {mirrors_.buffer(binding.resource), binding.offset, binding.range.value_or(VK_WHOLE_SIZE)};
}

VkBufferView Descriptors::viewTexels(DescriptorKind kind, const Binding &binding) {
  const graphics::TexelFormat &texel = *test_.resources[binding.resource].element.texel;
  const auto format = static_cast<VkFormat>(texel.number);
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(owner_.gpu.handle, format, &properties);
  if (!(properties.bufferFeatures &
        (kind == DescriptorKind::UniformTexelBuffer ? VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT
                                                    : VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT)))
    fail("the device has no ", kind, " of format ", texel.name);
  return owner_.make(vkCreateBufferView, vkDestroyBufferView,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                      .buffer = mirrors_.buffer(binding.resource),
                      .format = format,
                      .range = VK_WHOLE_SIZE},
                     "create a buffer view");
}

VkSampler Descriptors::createSampler(const graphics::Sampler &sampler) {
  const float maxLod = sampler.normalized ? sampler.maxLod : 0;
  return owner_.make(vkCreateSampler, vkDestroySampler,
                     {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                      .magFilter = static_cast<VkFilter>(sampler.magFilter),
                      .minFilter = static_cast<VkFilter>(sampler.minFilter),
                      .mipmapMode = static_cast<VkSamplerMipmapMode>(sampler.mipFilter),
                      .addressModeU = static_cast<VkSamplerAddressMode>(sampler.address[0]),
                      .addressModeV = static_cast<VkSamplerAddressMode>(sampler.address[1]),
                      .addressModeW = static_cast<VkSamplerAddressMode>(sampler.address[2]),
                      .mipLodBias = sampler.lodBias,
                      .compareEnable = sampler.compares,
                      .compareOp = static_cast<VkCompareOp>(sampler.compareOp),
                      .minLod = std::min(sampler.minLod, maxLod),
                      .maxLod = maxLod,
                      .borderColor = static_cast<VkBorderColor>(sampler.border),
                      .unnormalizedCoordinates = !sampler.normalized},
                     "create a sampler");
}

void Descriptors::record(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  if (!sets_.empty())
    vkCmdBindDescriptorSets(commands, point, layout_, 0, countOf(sets_), sets_.data(), 0, nullptr);
  if (!pushConstants_.empty())
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, countOf(pushConstants_),
                       pushConstants_.data());
}

} // namespace spirnir::runner::device
