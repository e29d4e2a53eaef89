// Vulkan's uncompressed formats, and how their bits become numbers. A format's layout is read off
// its name, so each is stated once.
#pragma once

#include "ir/Evaluate.h"

#include <string>

namespace spirnir::graphics {

enum class Numeric : uint8_t { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Srgb, Sfloat, Ufloat };

struct Channel {
  uint16_t offset = 0; ///< In bits, from the low end of the texel's first byte.
  uint8_t bits = 0;    ///< Zero if the format lacks the channel.
  Numeric numeric = Numeric::Unorm;

  bool isSigned() const {
    return numeric == Numeric::Snorm || numeric == Numeric::Sscaled || numeric == Numeric::Sint;
  }
  bool isInteger() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
  bool isFloat() const { return numeric >= Numeric::Sfloat; }

  uint64_t extract(const uint8_t *texel) const;
  void insert(uint64_t field, uint8_t *texel) const;
  double decode(uint64_t field) const;
  /// The nearest value that the channel can hold.
  uint64_t encode(double value) const;
};

/// Red, green, blue and alpha, or depth and stencil.
using Color = std::array<double, 4>;

struct TexelFormat {
  static constexpr unsigned kDepth = 0, kStencil = 1;
  static constexpr unsigned kMaxBytes = 32;

  std::string name;    ///< As in Vulkan, without "VK_FORMAT_".
  uint32_t number = 0; ///< Its VkFormat.
  uint32_t bytes = 0;  ///< Stencil follows depth with no padding.
  std::array<Channel, 4> channels;
  Channel exponent; ///< That the other channels share.
  bool isPacked = false, hasDepth = false, hasStencil = false;

  /// Null for a name that is no format.
  static const TexelFormat *find(std::string_view name);

  bool isColor() const { return !hasDepth && !hasStencil; }
  /// The channel that a shader reads first.
  const Channel &first() const { return channels[channels[0].bits ? 0 : kStencil]; }
  bool isInteger() const { return first().isInteger(); }

  /// A missing channel is 0, or 1 if it is alpha.
  Color decode(const uint8_t *texel) const;
  /// `mask` has a bit for each channel to write.
  void encode(const Color &color, uint8_t *texel, unsigned mask = 0xf) const;

  /// As a shader sees a texel: 32-bit floats, or integers extended to 64 bits.
  Components load(const uint8_t *texel) const;
  void store(const Components &value, uint8_t *texel) const;
};

} // namespace spirnir::graphics
