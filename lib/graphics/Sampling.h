// Sampling as Vulkan's chapter on image operations defines it, in double precision: the cube face,
// the level of detail, wrapping, the border, the depth comparison, then the filter.
#pragma once

#include "graphics/Image.h"
#include "graphics/State.h"
#include "interpret/Images.h"

namespace spirnir::graphics {

/// For the ops that take a sampler: tex, txb, txl, txd, tg4 and lod. It may fail().
Components sample(const Image &image, const Sampler &sampler, const interpret::TexRequest &request);

} // namespace spirnir::graphics
