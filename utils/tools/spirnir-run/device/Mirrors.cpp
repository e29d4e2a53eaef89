#include "device/Mirrors.h"

#include "support/Failure.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <bit>

namespace spirnir::runner::device {
namespace {

using graphics::ImageShape, graphics::TexelFormat;
using llvm::support::endian::read64le, llvm::support::endian::write64le;

VkDeviceMemory allocate(Objects &owner, const VkMemoryRequirements &needs,
                        VkMemoryPropertyFlags properties, VkMemoryAllocateFlags flags) {
  const VkMemoryAllocateFlagsInfo extra{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = flags};
  for (uint32_t type = 0; type < owner.gpu.memory.memoryTypeCount; ++type)
    if (needs.memoryTypeBits >> type & 1 &&
        (owner.gpu.memory.memoryTypes[type].propertyFlags & properties) == properties)
      return owner.make(vkAllocateMemory, vkFreeMemory,
                        {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &extra, needs.size, type},
                        "allocate memory");
  fail("the device has no memory of the kind that a resource needs");
}

/// Vulkan copies depth and stencil apart, so the staging buffer has a plane for each.
struct Plane {
  VkImageAspectFlags aspect;
  uint32_t first, bytes; ///< Within a texel of the resource.
  uint32_t stride;
  uint64_t start = 0; ///< In the staging buffer.
};

std::vector<Plane> planesOf(const ImageShape &shape) {
  const TexelFormat &format = *shape.format;
  if (!format.hasDepth || !format.hasStencil)
    return {{aspectsOf(format), 0, format.bytes, format.bytes}};
  const uint32_t depth = format.bytes - 1, stride = std::bit_ceil(depth);
  return {{VK_IMAGE_ASPECT_DEPTH_BIT, 0, depth, stride},
          {VK_IMAGE_ASPECT_STENCIL_BIT, depth, 1, 1, llvm::alignTo(shape.numTexels() * stride, 4)}};
}

std::vector<VkBufferImageCopy> regionsOf(const ImageShape &shape) {
  std::vector<VkBufferImageCopy> regions;
  for (const Plane &plane : planesOf(shape))
    for (uint32_t level = 0; level < shape.levels; ++level)
      regions.push_back({.bufferOffset = plane.start + shape.startOf(level) * plane.stride,
                         .imageSubresource = {plane.aspect, level, 0, shape.layers},
                         .imageExtent = {shape.extentAt(0, level), shape.extentAt(1, level),
                                         shape.extentAt(2, level)}});
  return regions;
}

void stage(Resource &resource, uint8_t *staging, bool toDevice) {
  const uint32_t size = resource.shape->format->bytes;
  for (const Plane &plane : planesOf(*resource.shape)) {
    const bool isWhole = plane.bytes == size;
    const uint64_t pieces = isWhole ? 1 : resource.shape->numTexels();
    for (uint64_t i = 0; i < pieces; ++i) {
      uint8_t *ours = &resource.bytes[i * size + plane.first];
      uint8_t *theirs = staging + plane.start + i * plane.stride;
      std::copy_n(toDevice ? ours : theirs, isWhole ? resource.bytes.size() : plane.bytes,
                  toDevice ? theirs : ours);
    }
  }
}

} // namespace

HostBuffer makeHostBuffer(Objects &owner, uint64_t size) {
  const bool hasAddress = owner.gpu.hasFeature("bufferDeviceAddress");
  // Every use from a transfer's source to a vertex buffer.
  VkBufferUsageFlags usage = (VK_BUFFER_USAGE_VERTEX_BUFFER_BIT << 1) - 1;
  VkMemoryAllocateFlags flags = 0;
  if (hasAddress) {
    usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    flags |= VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
  }
  HostBuffer buffer{owner.make(vkCreateBuffer, vkDestroyBuffer,
                               {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = std::max<uint64_t>(size, 1),
                                .usage = usage},
                               "create a buffer")};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(owner.device, buffer.handle, &needs);
  VkDeviceMemory memory =
      allocate(owner, needs,
               VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, flags);
  require(vkBindBufferMemory(owner.device, buffer.handle, memory, 0), "bind memory");
  void *data = nullptr;
  require(vkMapMemory(owner.device, memory, 0, VK_WHOLE_SIZE, 0, &data), "map memory");
  buffer.data = static_cast<uint8_t *>(data);
  return buffer;
}

VkImageAspectFlags aspectsOf(const TexelFormat &format) {
  return format.isColor() * VK_IMAGE_ASPECT_COLOR_BIT |
         format.hasDepth * VK_IMAGE_ASPECT_DEPTH_BIT |
         format.hasStencil * VK_IMAGE_ASPECT_STENCIL_BIT;
}

void recordFullBarrier(VkCommandBuffer commands) {
  constexpr VkPipelineStageFlags kStages =
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT;
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, kStages, kStages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

VkBuffer Mirrors::buffer(uint32_t resource) {
  HostBuffer &buffer = mirrors_[resource].buffer;
  if (!buffer.handle)
    buffer = makeHostBuffer(owner_, test_.resources[resource].bytes.size());
  usedBuffers_.insert(resource);
  return buffer.handle;
}

VkImage Mirrors::image(uint32_t resource, VkImageUsageFlags usage) {
  Mirror &mirror = mirrors_[resource];
  if (!mirror.image)
    createImage(test_.resources[resource], mirror);
  if (usage & ~mirror.usage)
    fail("the device cannot use ", test_.resources[resource].name, ", of format ",
         test_.resources[resource].shape->format->name, ", as ",
         usage == VK_IMAGE_USAGE_SAMPLED_BIT   ? "a sampled image"
         : usage == VK_IMAGE_USAGE_STORAGE_BIT ? "a storage image"
                                               : "an attachment");
  usedImages_.insert(resource);
  return mirror.image;
}

/// It gets every use that the device allows it.
void Mirrors::createImage(const Resource &resource, Mirror &mirror) {
  const ImageShape &shape = *resource.shape;
  const bool isCube = shape.dim == ImageDim::Cube;
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = isCube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = isCube ? VK_IMAGE_TYPE_2D : static_cast<VkImageType>(shape.dim),
      .format = static_cast<VkFormat>(shape.format->number),
      .extent = {shape.extent[0], shape.extent[1], shape.extent[2]},
      .mipLevels = shape.levels,
      .arrayLayers = shape.layers,
      .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
      .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  auto allows = [&](VkImageUsageFlags usage) {
    VkImageFormatProperties most;
    return vkGetPhysicalDeviceImageFormatProperties(owner_.gpu.handle, info.format, info.imageType,
                                                    info.tiling, usage, info.flags,
                                                    &most) == VK_SUCCESS &&
           most.sampleCounts & shape.samples && most.maxExtent.width >= shape.extent[0] &&
           most.maxExtent.height >= shape.extent[1] && most.maxExtent.depth >= shape.extent[2] &&
           most.maxArrayLayers >= shape.layers && most.maxMipLevels >= shape.levels;
  };
  if (!allows(info.usage))
    fail("the device has no image like ", resource.name, ": ", shape.dim, ", of format ",
         shape.format->name, ", with ", counted(shape.samples, "sample"), " and of that size");
  for (VkImageUsageFlags usage :
       {VK_IMAGE_USAGE_SAMPLED_BIT, VK_IMAGE_USAGE_STORAGE_BIT,
        shape.format->isColor() ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT})
    if (allows(info.usage | usage))
      info.usage |= usage;

  mirror.usage = info.usage;
  mirror.image = owner_.make(vkCreateImage, vkDestroyImage, info, "create an image");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(owner_.device, mirror.image, &needs);
  require(vkBindImageMemory(owner_.device, mirror.image, allocate(owner_, needs, 0, 0), 0),
          "bind memory");
  const Plane last = planesOf(shape).back();
  mirror.staging = makeHostBuffer(owner_, last.start + shape.numTexels() * last.stride);
}

VkDeviceAddress Mirrors::addressOf(uint32_t resource) {
  if (!owner_.gpu.hasFeature("bufferDeviceAddress"))
    fail("the case has addresses, and the device lacks bufferDeviceAddress");
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer(resource)};
  return vkGetBufferDeviceAddress(owner_.device, &info);
}

std::vector<uint8_t> Mirrors::relocated(uint32_t position) {
  const Resource &resource = test_.resources[position];
  std::vector<uint8_t> bytes = resource.bytes;
  for (auto [offset, target] : resource.addresses)
    if (const uint64_t within =
            read64le(&resource.bytes[offset]) - interpret::addressOfBuffer(target);
        within <= UINT32_MAX)
      write64le(&bytes[offset], addressOf(target) + within);
  return bytes;
}

void Mirrors::restoreAddresses(Resource &resource) {
  for (auto [offset, target] : resource.addresses)
    if (const uint64_t within = read64le(&resource.bytes[offset]) - addressOf(target);
        within <= test_.resources[target].bytes.size())
      write64le(&resource.bytes[offset], interpret::addressOfBuffer(target) + within);
}

void Mirrors::recordUploads(VkCommandBuffer commands) {
  // Only a case has addresses, and its shader may follow any of them.
  for (size_t i = 0; test_.isCase && i < test_.resources.size(); ++i)
    for (auto [offset, target] : test_.resources[i].addresses)
      buffer(target);
  for (uint32_t position : usedBuffers_)
    std::ranges::copy(relocated(position), mirrors_[position].buffer.data);

  for (uint32_t position : usedImages_) {
    Resource &resource = test_.resources[position];
    Mirror &mirror = mirrors_[position];
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = mirror.image,
                                       .subresourceRange = {aspectsOf(*resource.shape->format), 0,
                                                            resource.levels, 0,
                                                            resource.shape->layers}};
    if (!std::exchange(mirror.isLaidOut, true))
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &barrier);
    if (resource.samples > 1)
      continue;
    stage(resource, mirror.staging.data, /*toDevice=*/true);
    const std::vector<VkBufferImageCopy> regions = regionsOf(*resource.shape);
    vkCmdCopyBufferToImage(commands, mirror.staging.handle, mirror.image, VK_IMAGE_LAYOUT_GENERAL,
                           countOf(regions), regions.data());
  }
  recordFullBarrier(commands);
}

void Mirrors::recordDownloads(VkCommandBuffer commands) {
  recordFullBarrier(commands);
  std::erase_if(usedImages_,
                [&](uint32_t position) { return test_.resources[position].samples > 1; });
  for (uint32_t position : usedImages_) {
    const std::vector<VkBufferImageCopy> regions = regionsOf(*test_.resources[position].shape);
    vkCmdCopyImageToBuffer(commands, mirrors_[position].image, VK_IMAGE_LAYOUT_GENERAL,
                           mirrors_[position].staging.handle, countOf(regions), regions.data());
  }
  recordFullBarrier(commands);
}

void Mirrors::finishDownloads() {
  for (uint32_t position : usedBuffers_) {
    Resource &resource = test_.resources[position];
    std::copy_n(mirrors_[position].buffer.data, resource.bytes.size(), resource.bytes.data());
    restoreAddresses(resource);
  }
  for (uint32_t position : usedImages_)
    stage(test_.resources[position], mirrors_[position].staging.data, /*toDevice=*/false);
  usedBuffers_.clear();
  usedImages_.clear();
}

} // namespace spirnir::runner::device
