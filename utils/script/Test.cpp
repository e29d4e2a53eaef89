#include "script/Test.h"

#include "support/Failure.h"

#include <bit>

namespace spirnir::runner {

void Test::charge(uint64_t size, std::string_view what) {
  if (size > bytesLeft_)
    failLimit(what, "memory-bytes", limits.memoryBytes);
  bytesLeft_ -= size;
}

void Test::grow(std::vector<uint8_t> &bytes, uint64_t size, std::string_view what) {
  if (size <= bytes.size())
    return;
  charge(size - bytes.size(), what);
  bytes.resize(size);
}

void Test::reshape(Resource &resource, graphics::ImageShape shape) {
  constexpr uint32_t kMost = graphics::ImageShape::kMaxExtent;
  shape.format = resource.element.texel;
  shape.levels = resource.levels;
  shape.samples = resource.samples;
  if (!shape.format || shape.format->bytes != resource.element.stride)
    fail(resource.name, " cannot be an image: no format has its data type");
  const auto [shortest, longest] = std::ranges::minmax(shape.extent);
  if (!shortest || !shape.layers || shape.layers > kMost ||
      (longest > kMost && shape.dim != ImageDim::Buffer))
    fail("the extents and layers of ", resource.name, " must be from 1 to ", kMost);
  const uint32_t mostLevels =
      shape.samples > 1 || shape.dim == ImageDim::Buffer ? 1 : std::bit_width(longest);
  if (!shape.levels || shape.levels > mostLevels)
    fail(resource.name, " can have from 1 to ", mostLevels, " levels, not ", shape.levels);
  if (!std::has_single_bit(shape.samples) || shape.samples > 64 ||
      (shape.samples > 1 && shape.dim != ImageDim::Dim2D))
    fail("the samples of ", resource.name, " must be a power of two up to 64, in a 2D image");
  const uint64_t size = shape.numTexels() * shape.format->bytes;
  grow(resource.bytes, size, resource.name);
  resource.bytes.resize(size);
  resource.shape = shape;
}

std::span<uint8_t> Test::bytesOf(const Binding &binding) {
  return std::span(resources[binding.resource].bytes)
      .subspan(binding.offset, binding.range.value_or(std::dynamic_extent));
}

std::optional<graphics::Image> Test::imageOf(const Binding &binding) {
  using enum DescriptorKind;
  if (binding.resource == kNone || binding.kind == UniformBuffer || binding.kind == StorageBuffer)
    return std::nullopt;
  Resource &resource = resources[binding.resource];
  if (binding.kind == UniformTexelBuffer || binding.kind == StorageTexelBuffer) {
    const graphics::TexelFormat *format = resource.element.texel;
    const auto texels = static_cast<uint32_t>(resource.bytes.size() / format->bytes);
    return graphics::Image{{format, ImageDim::Buffer, {texels, 1, 1}}, resource.bytes.data()};
  }
  if (!resource.shape)
    return std::nullopt;
  return resource.image().from(binding.baseLevel);
}

} // namespace spirnir::runner
