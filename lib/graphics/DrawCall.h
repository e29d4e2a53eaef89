// Everything that one draw works on.
#pragma once

#include "graphics/Image.h"
#include "graphics/State.h"
#include "spirnir/Shader.h"

#include <map>

namespace spirnir::graphics {

struct VertexStream {
  uint32_t location = 0;
  const TexelFormat *format = nullptr;
  std::span<const uint8_t> bytes; ///< From the first element on.
  uint32_t stride = 0;
  bool perInstance = false;
};

struct DrawCall {
  const Shader *vertexShader = nullptr;
  const Shader *fragmentShader = nullptr; ///< Null for none.
  PipelineState state;
  DrawRange range;
  /// They hold every element that the range and the indices name.
  std::vector<VertexStream> streams;
  std::span<const uint32_t> indices; ///< Just those of the range.
  /// Each is at least as large as the framebuffer. The colours are by location.
  std::map<uint32_t, Image> colors;
  std::optional<Image> depthStencil;
};

} // namespace spirnir::graphics
