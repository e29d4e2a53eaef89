// What happens to one fragment after its shader: the depth bounds, stencil and depth tests, then
// blending or a logical operation.
#pragma once

#include "graphics/DrawCall.h"

namespace spirnir::graphics {

/// Whether the fragment passes. It updates the attachment, if there is one.
bool testDepthAndStencil(const DrawCall &draw, int32_t x, int32_t y, double depth, bool facesFront);

struct ShadedColor {
  Color color = {0, 0, 0, 1}, second{}; ///< Outputs of index 0 and 1.
  /// A bit for each channel. The others are undefined in Vulkan, and here keep their value.
  unsigned written = 0;
};

void writeColor(const PipelineState &state, ShadedColor shaded, const TexelFormat &format,
                uint8_t *texel);

} // namespace spirnir::graphics
