// The fixed-function state of samplers and pipelines. Each enumeration has Vulkan's numbers, and
// Vulkan's names in lower case.
#pragma once

#include "spirnir/Enums.h"

#include <array>

namespace spirnir {

#define SPIRNIR_GRAPHICS_ENUM(Name, LIST)                                                          \
  namespace graphics {                                                                             \
  enum class Name : uint8_t { LIST(SPIRNIR_ENUMERATOR) };                                          \
  }                                                                                                \
  template <> struct EnumNames<graphics::Name> {                                                   \
    static constexpr std::string_view all[] = {LIST(SPIRNIR_ENUMERATOR_TEXT)};                     \
  };

// clang-format off
#define SPIRNIR_FILTERS(X) \
  X(Nearest, "nearest") X(Linear, "linear")
SPIRNIR_GRAPHICS_ENUM(Filter, SPIRNIR_FILTERS)

#define SPIRNIR_ADDRESS_MODES(X) \
  X(Repeat, "repeat") X(MirroredRepeat, "mirrored_repeat") X(ClampToEdge, "clamp_to_edge") \
  X(ClampToBorder, "clamp_to_border") X(MirrorClampToEdge, "mirror_clamp_to_edge")
SPIRNIR_GRAPHICS_ENUM(AddressMode, SPIRNIR_ADDRESS_MODES)

#define SPIRNIR_BORDER_COLORS(X) \
  X(FloatTransparentBlack, "float_transparent_black") \
  X(IntTransparentBlack, "int_transparent_black") X(FloatOpaqueBlack, "float_opaque_black") \
  X(IntOpaqueBlack, "int_opaque_black") X(FloatOpaqueWhite, "float_opaque_white") \
  X(IntOpaqueWhite, "int_opaque_white")
SPIRNIR_GRAPHICS_ENUM(BorderColor, SPIRNIR_BORDER_COLORS)

/// The bits of its number accept less, equal and greater.
#define SPIRNIR_COMPARE_OPS(X) \
  X(Never, "never") X(Less, "less") X(Equal, "equal") X(LessOrEqual, "less_or_equal") \
  X(Greater, "greater") X(NotEqual, "not_equal") X(GreaterOrEqual, "greater_or_equal") \
  X(Always, "always")
SPIRNIR_GRAPHICS_ENUM(CompareOp, SPIRNIR_COMPARE_OPS)

#define SPIRNIR_TOPOLOGIES(X) \
  X(PointList, "point_list") X(LineList, "line_list") X(LineStrip, "line_strip") \
  X(TriangleList, "triangle_list") X(TriangleStrip, "triangle_strip") \
  X(TriangleFan, "triangle_fan") X(LineListWithAdjacency, "line_list_with_adjacency") \
  X(LineStripWithAdjacency, "line_strip_with_adjacency") \
  X(TriangleListWithAdjacency, "triangle_list_with_adjacency") \
  X(TriangleStripWithAdjacency, "triangle_strip_with_adjacency") X(PatchList, "patch_list")
SPIRNIR_GRAPHICS_ENUM(Topology, SPIRNIR_TOPOLOGIES)

#define SPIRNIR_POLYGON_MODES(X) \
  X(Fill, "fill") X(Line, "line") X(Point, "point")
SPIRNIR_GRAPHICS_ENUM(PolygonMode, SPIRNIR_POLYGON_MODES)

#define SPIRNIR_CULL_MODES(X) \
  X(None, "none") X(Front, "front") X(Back, "back") X(FrontAndBack, "front_and_back")
SPIRNIR_GRAPHICS_ENUM(CullMode, SPIRNIR_CULL_MODES)

#define SPIRNIR_FRONT_FACES(X) \
  X(CounterClockwise, "counter_clockwise") X(Clockwise, "clockwise")
SPIRNIR_GRAPHICS_ENUM(FrontFace, SPIRNIR_FRONT_FACES)

#define SPIRNIR_STENCIL_OPS(X) \
  X(Keep, "keep") X(Zero, "zero") X(Replace, "replace") \
  X(IncrementAndClamp, "increment_and_clamp") X(DecrementAndClamp, "decrement_and_clamp") \
  X(Invert, "invert") X(IncrementAndWrap, "increment_and_wrap") \
  X(DecrementAndWrap, "decrement_and_wrap")
SPIRNIR_GRAPHICS_ENUM(StencilOp, SPIRNIR_STENCIL_OPS)

#define SPIRNIR_BLEND_FACTORS(X) \
  X(Zero, "zero") X(One, "one") X(SrcColor, "src_color") \
  X(OneMinusSrcColor, "one_minus_src_color") X(DstColor, "dst_color") \
  X(OneMinusDstColor, "one_minus_dst_color") X(SrcAlpha, "src_alpha") \
  X(OneMinusSrcAlpha, "one_minus_src_alpha") X(DstAlpha, "dst_alpha") \
  X(OneMinusDstAlpha, "one_minus_dst_alpha") X(ConstantColor, "constant_color") \
  X(OneMinusConstantColor, "one_minus_constant_color") X(ConstantAlpha, "constant_alpha") \
  X(OneMinusConstantAlpha, "one_minus_constant_alpha") X(SrcAlphaSaturate, "src_alpha_saturate") \
  X(Src1Color, "src1_color") X(OneMinusSrc1Color, "one_minus_src1_color") \
  X(Src1Alpha, "src1_alpha") X(OneMinusSrc1Alpha, "one_minus_src1_alpha")
SPIRNIR_GRAPHICS_ENUM(BlendFactor, SPIRNIR_BLEND_FACTORS)

#define SPIRNIR_BLEND_OPS(X) \
  X(Add, "add") X(Subtract, "subtract") X(ReverseSubtract, "reverse_subtract") X(Min, "min") \
  X(Max, "max")
SPIRNIR_GRAPHICS_ENUM(BlendOp, SPIRNIR_BLEND_OPS)

/// The bits of its number are the results for source and destination 11, 10, 01 and 00.
#define SPIRNIR_LOGIC_OPS(X) \
  X(Clear, "clear") X(And, "and") X(AndReverse, "and_reverse") X(Copy, "copy") \
  X(AndInverted, "and_inverted") X(NoOp, "no_op") X(Xor, "xor") X(Or, "or") X(Nor, "nor") \
  X(Equivalent, "equivalent") X(Invert, "invert") X(OrReverse, "or_reverse") \
  X(CopyInverted, "copy_inverted") X(OrInverted, "or_inverted") X(Nand, "nand") X(Set, "set")
SPIRNIR_GRAPHICS_ENUM(LogicOp, SPIRNIR_LOGIC_OPS)
// clang-format on

} // namespace spirnir

namespace spirnir::graphics {

template <class T> bool holds(CompareOp op, T a, T b) {
  if (op == CompareOp::Always || op == CompareOp::NotEqual) // These alone accept a NaN.
    return op == CompareOp::Always || a != b;
  return static_cast<unsigned>(op) & ((a < b) | (a == b) << 1 | (a > b) << 2);
}

struct Sampler {
  Filter magFilter = Filter::Nearest, minFilter = Filter::Nearest, mipFilter = Filter::Nearest;
  std::array<AddressMode, 3> address{};
  BorderColor border = BorderColor::FloatTransparentBlack;
  float lodBias = 0, minLod = 0, maxLod = 1000;
  bool normalized = true;
  bool compares = false;
  CompareOp compareOp = CompareOp::Never;
};

struct Viewport {
  float x = 0, y = 0, width = 0, height = 0, minDepth = 0, maxDepth = 1;
};

struct DepthState {
  bool test = false, write = false, clamp = false, boundsTest = false, bias = false;
  CompareOp compareOp = CompareOp::Less;
  float minBound = 0, maxBound = 0;
  float biasConstant = 0, biasClamp = 0, biasSlope = 0;
};

struct StencilState {
  StencilOp failOp = StencilOp::Keep, passOp = StencilOp::Keep, depthFailOp = StencilOp::Keep;
  CompareOp compareOp = CompareOp::Always;
  uint32_t compareMask = UINT32_MAX, writeMask = UINT32_MAX, reference = 0;
};

struct BlendEquation {
  BlendFactor src = BlendFactor::One, dst = BlendFactor::Zero;
  BlendOp op = BlendOp::Add;
};

struct PipelineState {
  uint32_t width = 250, height = 250; ///< Of the framebuffer.
  std::optional<Viewport> viewport;   ///< The whole framebuffer, if there is none.
  bool primitiveRestart = false, rasterizerDiscard = false;
  uint32_t patchControlPoints = 3;
  PolygonMode polygonMode = PolygonMode::Fill;
  CullMode cullMode = CullMode::None;
  FrontFace frontFace = FrontFace::CounterClockwise;
  float lineWidth = 1;
  DepthState depth;
  bool stencilTest = false;
  StencilState front, back;
  /// These hold for every colour attachment. The blend constants are zero.
  bool blends = false, usesLogicOp = false;
  BlendEquation color, alpha;
  LogicOp logicOp = LogicOp::Clear;
  uint32_t colorWriteMask = 0xf;

  Viewport viewportOrWhole() const {
    return viewport.value_or(
        Viewport{.width = static_cast<float>(width), .height = static_cast<float>(height)});
  }
};

/// What one draw command adds to the pipeline's state.
struct DrawRange {
  Topology topology = Topology::TriangleList;
  bool indexed = false;
  uint32_t first = 0, count = 0, firstInstance = 0, instances = 1;
};

} // namespace spirnir::graphics
