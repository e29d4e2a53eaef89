// What the interpreter asks of whoever holds the images. It works out descriptors, projection,
// derivatives and atomics itself, and asks for one invocation at a time. An implementation refuses
// what it lacks with fail().
#pragma once

#include "ir/Evaluate.h"
#include "spirnir/Type.h"

namespace spirnir::interpret {

struct Descriptor {
  uint32_t set = 0, binding = 0, element = 0;

  auto operator<=>(const Descriptor &) const = default;
};

/// A texture instruction, as one invocation runs it.
struct TexRequest {
  TexInfo info;
  ImageInfo image;
  /// A combined image is both. Without a sampler source, `sampler` is the texture's.
  Descriptor texture, sampler;

  /// Each float has 32 bits, and each integer is sign-extended, whatever size the shader gave it.
  /// The projector has been divided out. Where the level of detail is implicit, Ddx and Ddy hold
  /// the coordinate's differences across the quad.
  std::array<Components, std::size(EnumNames<TexSrc>::all)> srcs{};
  Flags<TexSrc> given;

  bool has(TexSrc role) const { return given.has(role); }
  float real(TexSrc role, unsigned component = 0) const {
    return static_cast<float>(decodeFloat(srcs[static_cast<size_t>(role)][component], 32));
  }
  int32_t integer(TexSrc role, unsigned component = 0) const {
    return static_cast<int32_t>(srcs[static_cast<size_t>(role)][component]);
  }
};

/// A texel of a storage image, a storage texel buffer or an input attachment. The fragment's
/// position has been added to the coordinate of an input attachment.
struct TexelAddress {
  Descriptor descriptor;
  ImageInfo image;
  std::array<int32_t, 3> coordinate{}; ///< ImageInfo::texelComponents() of them, then zeros.
  uint32_t sample = 0, level = 0;
};

/// A texel is four components: floats of 32 bits, or integers extended to 64 as the format says.
/// The interpreter converts them to and from the shader's sizes, and adds residency codes.
class Images {
public:
  /// Any TexOp, queries included.
  virtual Components sample(const TexRequest &request) = 0;
  virtual Components load(const TexelAddress &address) = 0;
  virtual void store(const TexelAddress &address, const Components &texel) = 0;
  /// Of a storage image: ImageInfo::sizeComponents() numbers.
  virtual Components size(Descriptor descriptor, ImageInfo image) = 0;

protected:
  ~Images() = default;
};

} // namespace spirnir::interpret
