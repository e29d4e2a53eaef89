// VkScript's vocabulary: stages, types, topologies and the members of a pipeline's state.
#include "script/vkscript/Reader.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace spirnir::runner::vkscript {
namespace {

/// Sets the member that the line's first word names.
class StateSetter {
public:
  explicit StateSetter(Scanner &in) : in_(in) {}
  bool isDone() const { return done_; }

  void operator()(StringRef name, bool &member) {
    if (!matches(name))
      return;
    const std::string word = in_.peek().lower();
    if (word != "true" && word != "false")
      in_.expected("true or false");
    in_.word("");
    member = word == "true";
  }
  void operator()(StringRef name, float &member) {
    if (matches(name))
      member = static_cast<float>(in_.real("a number"));
  }
  void operator()(StringRef name, uint32_t &member) {
    if (matches(name))
      member = in_.number("a number");
  }
  template <NamedEnum E> void operator()(StringRef name, E &member, StringRef prefix) {
    if (matches(name))
      member = in_.choice<E>(prefix);
  }

  /// Flags with "|" between them.
  void mask(StringRef name, StringRef prefix,
            std::initializer_list<std::pair<StringRef, uint32_t>> flags,
            llvm::function_ref<void(uint32_t)> set) {
    if (!matches(name))
      return;
    uint32_t bits = 0;
    do {
      for (StringRef flag : llvm::split(in_.word("a flag"), '|')) {
        auto found =
            llvm::find_if(flags, [&](auto &known) { return flag == (prefix + known.first).str(); });
        if (found != flags.end())
          bits |= found->second;
        else if (!flag.empty())
          in_.reject("unknown flag '", flag.take_front(60).str(), "' of ", name.str());
      }
    } while (!in_.atEndOfLine());
    set(bits);
  }

private:
  bool matches(StringRef name) { return !done_ && (done_ = in_.accept(name)); }

  Scanner &in_;
  bool done_ = false;
};

} // namespace

std::optional<Stage> readStage(Scanner &in) {
  if (in.accept("tessellation")) {
    if (in.accept("control"))
      return Stage::TessCtrl;
    in.expect("evaluation");
    return Stage::TessEval;
  }
  for (Stage stage : {Stage::Vertex, Stage::Geometry, Stage::Fragment, Stage::Compute})
    if (in.accept(name(stage)))
      return stage;
  return std::nullopt;
}

std::optional<DataType> parseDataType(StringRef text) {
  using enum ScalarKind;
  static constexpr struct {
    StringRef scalar, prefix;
    ScalarKind kind;
    unsigned bits;
  } kScalars[] = {
      {"float", "", Float, 32},    {"double", "d", Float, 64},   {"float16_t", "f16", Float, 16},
      {"int", "i", Int, 32},       {"uint", "u", Uint, 32},      {"int8_t", "i8", Int, 8},
      {"uint8_t", "u8", Uint, 8},  {"int16_t", "i16", Int, 16},  {"uint16_t", "u16", Uint, 16},
      {"int64_t", "i64", Int, 64}, {"uint64_t", "u64", Uint, 64}};
  for (const auto &[scalar, prefix, kind, bits] : kScalars) {
    const Format *format = &Format::of(kind, bits);
    StringRef shape = text;
    if (text == scalar)
      return DataType{format};
    if (!shape.consume_front(prefix))
      continue;
    for (unsigned n = 2; n <= 4; ++n) {
      if (shape == concat("vec", n))
        return DataType{format, n};
      for (unsigned rows = 2; rows <= 4 && kind == Float; ++rows)
        if (shape == concat("mat", n, "x", rows) || (rows == n && shape == concat("mat", n)))
          return DataType{format, rows, n};
    }
  }
  return std::nullopt;
}

graphics::Topology readTopology(Scanner &in) {
  // In the order of Topology.
  constexpr StringRef kOpenGlNames[] = {"GL_POINTS",
                                        "GL_LINES",
                                        "GL_LINE_STRIP",
                                        "GL_TRIANGLES",
                                        "GL_TRIANGLE_STRIP",
                                        "GL_TRIANGLE_FAN",
                                        "GL_LINES_ADJACENCY",
                                        "GL_LINE_STRIP_ADJACENCY",
                                        "GL_TRIANGLES_ADJACENCY",
                                        "GL_TRIANGLE_STRIP_ADJACENCY",
                                        "GL_PATCHES"};
  for (size_t i = 0; i < std::size(kOpenGlNames); ++i)
    if (in.accept(kOpenGlNames[i]))
      return static_cast<graphics::Topology>(i);
  return in.choice<graphics::Topology>("VK_PRIMITIVE_TOPOLOGY_");
}

bool readState(Scanner &in, graphics::PipelineState &state) {
  StateSetter set(in);
  set("primitiveRestartEnable", state.primitiveRestart);
  set("rasterizerDiscardEnable", state.rasterizerDiscard);
  set("polygonMode", state.polygonMode, "VK_POLYGON_MODE_");
  set("frontFace", state.frontFace, "VK_FRONT_FACE_");
  set("lineWidth", state.lineWidth);
  set.mask("cullMode", "VK_CULL_MODE_",
           {{"NONE", 0}, {"FRONT_BIT", 1}, {"BACK_BIT", 2}, {"FRONT_AND_BACK", 3}},
           [&](uint32_t bits) { state.cullMode = static_cast<graphics::CullMode>(bits); });

  set("depthTestEnable", state.depth.test);
  set("depthWriteEnable", state.depth.write);
  set("depthClampEnable", state.depth.clamp);
  set("depthCompareOp", state.depth.compareOp, "VK_COMPARE_OP_");
  set("depthBoundsTestEnable", state.depth.boundsTest);
  set("minDepthBounds", state.depth.minBound);
  set("maxDepthBounds", state.depth.maxBound);
  set("depthBiasEnable", state.depth.bias);
  set("depthBiasConstantFactor", state.depth.biasConstant);
  set("depthBiasClamp", state.depth.biasClamp);
  set("depthBiasSlopeFactor", state.depth.biasSlope);

  set("stencilTestEnable", state.stencilTest);
  for (auto [side, face] : {std::pair("front.", &state.front), {"back.", &state.back}}) {
    set(concat(side, "failOp"), face->failOp, "VK_STENCIL_OP_");
    set(concat(side, "passOp"), face->passOp, "VK_STENCIL_OP_");
    set(concat(side, "depthFailOp"), face->depthFailOp, "VK_STENCIL_OP_");
    set(concat(side, "compareOp"), face->compareOp, "VK_COMPARE_OP_");
    set(concat(side, "compareMask"), face->compareMask);
    set(concat(side, "writeMask"), face->writeMask);
    set(concat(side, "reference"), face->reference);
  }

  set("blendEnable", state.blends);
  set("srcColorBlendFactor", state.color.src, "VK_BLEND_FACTOR_");
  set("dstColorBlendFactor", state.color.dst, "VK_BLEND_FACTOR_");
  set("colorBlendOp", state.color.op, "VK_BLEND_OP_");
  set("srcAlphaBlendFactor", state.alpha.src, "VK_BLEND_FACTOR_");
  set("dstAlphaBlendFactor", state.alpha.dst, "VK_BLEND_FACTOR_");
  set("alphaBlendOp", state.alpha.op, "VK_BLEND_OP_");
  set("logicOpEnable", state.usesLogicOp);
  set("logicOp", state.logicOp, "VK_LOGIC_OP_");
  set.mask("colorWriteMask", "VK_COLOR_COMPONENT_",
           {{"R_BIT", 1}, {"G_BIT", 2}, {"B_BIT", 4}, {"A_BIT", 8}},
           [&](uint32_t bits) { state.colorWriteMask = bits; });
  return set.isDone();
}

} // namespace spirnir::runner::vkscript
