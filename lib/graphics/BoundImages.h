// The images and samplers at a pipeline's descriptors, as the interpreter asks for them. Outside an
// image, a read gives zeros and a write does nothing, as with robust image access.
#pragma once

#include "graphics/Image.h"
#include "graphics/State.h"
#include "interpret/Images.h"

#include <map>

namespace spirnir::graphics {

class BoundImages final : public interpret::Images {
public:
  void bind(interpret::Descriptor descriptor, const Image &image) { images_[descriptor] = image; }
  void bind(interpret::Descriptor descriptor, const Sampler &sampler) {
    samplers_[descriptor] = sampler;
  }

  Components sample(const interpret::TexRequest &request) override;
  Components load(const interpret::TexelAddress &address) override;
  void store(const interpret::TexelAddress &address, const Components &texel) override;
  Components size(interpret::Descriptor descriptor, ImageInfo declared) override;

private:
  /// It must be of the kind that the shader declares.
  const Image &find(interpret::Descriptor descriptor, ImageInfo declared) const;

  std::map<interpret::Descriptor, Image> images_;
  std::map<interpret::Descriptor, Sampler> samplers_;
};

/// "set 0 binding 2", with the element if it is not the first.
std::string describe(interpret::Descriptor descriptor);

} // namespace spirnir::graphics
