// An image in memory: level after level, and in each the layers or slices, rows and texels with no
// padding. That is the order in which Vulkan copies a buffer to an image.
#pragma once

#include "graphics/TexelFormat.h"
#include "spirnir/Enums.h"

#include <algorithm>

namespace spirnir::graphics {

struct ImageShape {
  /// For each of width, height, depth and layers. A texel buffer may be longer.
  static constexpr uint32_t kMaxExtent = 16384;

  const TexelFormat *format = nullptr;
  ImageDim dim = ImageDim::Dim2D;
  std::array<uint32_t, 3> extent = {1, 1, 1};
  uint32_t layers = 1; ///< A cube has six: +X, -X, +Y, -Y, +Z, -Z.
  uint32_t levels = 1;
  uint32_t samples = 1; ///< Memory holds one of them.
  bool arrayed = false;

  uint32_t extentAt(unsigned axis, uint32_t level) const {
    return std::max(extent[axis] >> level, 1U);
  }
  /// The layers, or the slices of a 3D image.
  uint32_t planesAt(uint32_t level) const { return extentAt(2, level) * layers; }
  /// In texels.
  uint64_t startOf(uint32_t level) const {
    uint64_t texels = 0;
    for (uint32_t i = 0; i < level; ++i)
      texels += uint64_t{extentAt(0, i)} * extentAt(1, i) * planesAt(i);
    return texels;
  }
  uint64_t numTexels() const { return startOf(levels); }
};

struct Image : ImageShape {
  uint8_t *data = nullptr;

  /// Null outside the image.
  uint8_t *texel(int64_t x, int64_t y, int64_t plane = 0, int64_t level = 0) const {
    if (level < 0 || level >= levels)
      return nullptr;
    const int64_t width = extentAt(0, level), height = extentAt(1, level);
    if (x < 0 || x >= width || y < 0 || y >= height || plane < 0 || plane >= planesAt(level))
      return nullptr;
    return data + (startOf(level) + (plane * height + y) * width + x) * format->bytes;
  }

  /// The view whose first level is the given one.
  Image from(uint32_t level) const {
    Image view = *this;
    view.data += startOf(level) * format->bytes;
    view.extent = {extentAt(0, level), extentAt(1, level), extentAt(2, level)};
    view.levels -= level;
    return view;
  }
};

} // namespace spirnir::graphics
