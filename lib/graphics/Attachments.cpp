#include "graphics/Attachments.h"

#include <cmath>

namespace spirnir::graphics {
namespace {

uint32_t applyStencilOp(StencilOp op, uint32_t old, uint32_t reference) {
  switch (op) {
  case StencilOp::Zero: return 0;
  case StencilOp::Replace: return reference;
  case StencilOp::IncrementAndClamp: return std::min(old + 1, 255U);
  case StencilOp::DecrementAndClamp: return std::max(old, 1U) - 1;
  case StencilOp::Invert: return ~old;
  case StencilOp::IncrementAndWrap: return old + 1;
  case StencilOp::DecrementAndWrap: return old - 1;
  default: return old;
  }
}

double blendFactor(BlendFactor factor, unsigned i, const ShadedColor &src, const Color &dst) {
  using enum BlendFactor;
  switch (factor) {
  case Zero:
  case ConstantColor:
  case ConstantAlpha: return 0;
  case SrcColor: return src.color[i];
  case DstColor: return dst[i];
  case SrcAlpha: return src.color[3];
  case DstAlpha: return dst[3];
  case Src1Color: return src.second[i];
  case Src1Alpha: return src.second[3];
  case SrcAlphaSaturate: return i == 3 ? 1 : std::min(src.color[3], 1 - dst[3]);
  default: // Each of the others is one minus the factor before it.
    return 1 - blendFactor(static_cast<BlendFactor>(static_cast<int>(factor) - 1), i, src, dst);
  }
}

double blend(const BlendEquation &equation, unsigned i, const ShadedColor &src, const Color &dst) {
  const double a = src.color[i] * blendFactor(equation.src, i, src, dst);
  const double b = dst[i] * blendFactor(equation.dst, i, src, dst);
  switch (equation.op) {
  case BlendOp::Subtract: return a - b;
  case BlendOp::ReverseSubtract: return b - a;
  case BlendOp::Min: return std::min(src.color[i], dst[i]);
  case BlendOp::Max: return std::max(src.color[i], dst[i]);
  default: return a + b;
  }
}

uint64_t applyLogicOp(LogicOp op, uint64_t src, uint64_t dst) {
  const auto table = static_cast<unsigned>(op);
  return (table & 1 ? src & dst : 0) | (table & 2 ? src & ~dst : 0) | (table & 4 ? ~src & dst : 0) |
         (table & 8 ? ~src & ~dst : 0);
}

} // namespace

bool testDepthAndStencil(const DrawCall &draw, int32_t x, int32_t y, double depth,
                         bool facesFront) {
  if (!draw.depthStencil)
    return true;
  const TexelFormat &format = *draw.depthStencil->format;
  uint8_t *texel = draw.depthStencil->texel(x, y);
  const DepthState &state = draw.state.depth;
  const Channel &depths = format.channels[TexelFormat::kDepth];
  const double stored = format.decode(texel)[TexelFormat::kDepth];
  if (format.hasDepth && state.boundsTest && (stored < state.minBound || stored > state.maxBound))
    return false;

  bool passes = true;
  uint64_t field = 0;
  if (format.hasDepth && state.test) {
    const Viewport view = draw.state.viewportOrWhole();
    const auto [nearest, farthest] = std::minmax(view.minDepth, view.maxDepth);
    field = depths.encode(state.clamp ? std::clamp<double>(depth, nearest, farthest)
                                      : std::clamp(depth, 0.0, 1.0));
    passes = holds(state.compareOp, depths.decode(field), stored);
  }
  if (format.hasStencil && draw.state.stencilTest) {
    const StencilState &face = facesFront ? draw.state.front : draw.state.back;
    const Channel &stencils = format.channels[TexelFormat::kStencil];
    const uint32_t old = stencils.extract(texel), mask = face.compareMask & 0xff;
    StencilOp op = passes ? face.passOp : face.depthFailOp;
    if (!holds(face.compareOp, face.reference & mask, old & mask)) {
      op = face.failOp;
      passes = false;
    }
    const uint32_t changed = applyStencilOp(op, old, face.reference);
    stencils.insert((changed & face.writeMask) | (old & ~face.writeMask), texel);
  }
  if (passes && format.hasDepth && state.test && state.write)
    depths.insert(field, texel);
  return passes;
}

void writeColor(const PipelineState &state, ShadedColor shaded, const TexelFormat &format,
                uint8_t *texel) {
  const unsigned mask = shaded.written & state.colorWriteMask;
  const Channel &first = format.first();
  if (state.usesLogicOp && !first.isFloat() && first.numeric != Numeric::Srgb) {
    for (unsigned i = 0; i < 4; ++i)
      if (const Channel &channel = format.channels[i]; channel.bits && mask >> i & 1)
        channel.insert(
            applyLogicOp(state.logicOp, channel.encode(shaded.color[i]), channel.extract(texel)),
            texel);
    return;
  }
  Color result = shaded.color;
  if (state.blends && !state.usesLogicOp && !format.isInteger()) {
    for (unsigned i = 0; !first.isFloat() && i < 4; ++i)
      for (double *value : {&shaded.color[i], &shaded.second[i]})
        *value = std::clamp(*value, first.isSigned() ? -1.0 : 0.0, 1.0);
    const Color dst = format.decode(texel);
    for (unsigned i = 0; i < 4; ++i)
      result[i] = blend(i == 3 ? state.alpha : state.color, i, shaded, dst);
  }
  format.encode(result, texel, mask);
}

} // namespace spirnir::graphics
