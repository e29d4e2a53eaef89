// Each texture lowering must read the texel that the instruction itself does, at seeded random
// coordinates. Every texel of every level and layer holds a number of its own.
#include "ParseOne.h"
#include "graphics/BoundImages.h"
#include "interpret/Interpreter.h"
#include "spirnir/Passes.h"
#include "spirnir/Target.h"
#include "support/Failure.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

namespace spirnir {
namespace {

constexpr uint32_t kFragments = 256;

struct TexCase {
  const char *type;        ///< What follows `dim=`.
  const char *instruction; ///< Without the texture. It may use the values of texShader().
  const char *options;     ///< The members of the target's `textures`.
};

ShaderPtr texShader(const TexCase &test) {
  std::string instruction = test.instruction;
  bool samples =
      instruction.find("txf") == std::string::npos && instruction.find("txs") == std::string::npos;
  instruction.insert(instruction.find('(') + 1,
                     samples ? "texture_deref: %t, sampler_deref: %t, " : "texture_deref: %t, ");
  return parseOne(
      concat("shader fragment main decl_var uniform sampled_image<float, dim=", test.type,
             R"(> t (set=0, binding=0)
    decl_var shader_in vec4 p (location=0)  decl_var shader_in vec4 q (location=1)
    decl_var shader_out vec4 o (location=0)
    impl main {
      %t = deref_var &t  %pIn = deref_var &p  %qIn = deref_var &q  %o = deref_var &o
      %p4 = @load_deref (%pIn)  %p3 = mov %p4.xyz  %p2 = mov %p4.xy  %w = mov %p4.w
      %q = @load_deref (%qIn)  %dx3 = mov %q.xyz  %dy3 = mov %q.wxy  %dx2 = mov %q.xy  %dy2 = mov %q.zw
      %size = fabs %p3  %texel = f2i32 %size  %level = mov %texel.z
      %a = load_const (3, -2)  %b = load_const (-1, 0)  %c = load_const (0, 5)  %d = load_const (2, 2)
      )",
             instruction, R"(
      %all = mov %r.xyxy
      @store_deref (%o, )",
             instruction.starts_with("32x4") ? "%r" : "%all", ")}"));
}

std::vector<uint32_t> sampleEverywhere(const Shader &shader, ImageDim dim) {
  graphics::Image image;
  image.format = graphics::TexelFormat::find("R32_SFLOAT");
  image.dim = dim;
  image.extent = {32, 32, 1};
  image.layers = 18;
  image.levels = 4;
  std::vector<float> texels(image.numTexels());
  std::iota(texels.begin(), texels.end(), 1.0F);
  image.data = reinterpret_cast<uint8_t *>(texels.data());
  graphics::BoundImages images;
  images.bind({}, image);
  images.bind({}, graphics::Sampler());

  interpret::Job job{.invocations = kFragments, .images = &images};
  std::mt19937 random(1);
  auto within = [&](float limit) {
    return limit * (static_cast<float>(random() >> 8) / 0x1p23F - 1);
  };
  std::array<float, 4> centre{};
  for (uint32_t lane = 0; lane < kFragments; ++lane) {
    float spread = std::ldexp(0.02F, static_cast<int>(lane / 4 % 5));
    for (uint32_t i = 0; i < 4; ++i) {
      centre[i] = lane % 4 ? centre[i] : within(3);
      for (uint32_t location : {0U, 1U})
        job.inputs.set({.invocation = lane, .location = location, .component = i},
                       std::bit_cast<uint32_t>((location ? 0 : centre[i]) + within(spread)),
                       ScalarKind::Float, 32);
    }
  }
  interpret::Outcome outcome;
  Diagnostics diagnostics;
  EXPECT_TRUE(interpret::run(shader, job, outcome, diagnostics)) << diagnostics.back().message;
  std::vector<uint32_t> words;
  words.reserve(outcome.outputs.ports.size());
  for (const auto &[port, signal] : outcome.outputs.ports)
    words.push_back(signal.word);
  return words;
}

TEST(LowerTex, ReadsTheSameTexels) {
  constexpr const char *kOffsets = R"("lower_sample_offsets": true, "lower_fetch_offsets": true)";
  constexpr const char *kGradients = R"("lower_gradients": true)";
  constexpr const char *kCubes = R"("lower_cubes": true)";
  constexpr const char *kCubesAndMore =
      R"("lower_cubes": true, "lower_gradients": true, "lower_size_levels": true)";
  constexpr TexCase kCases[] = {
      {"2D", "32x4 %r = tex (coord: %p2, projector: %w)", R"("lower_projection": true)"},
      {"2D", "32x4 %r = tex (coord: %p2, projector: %w, offset: %a)", kOffsets},
      {"2D, arrayed", "32x4 %r = txb (coord: %p3, bias: %w, offset: %a)", kOffsets},
      {"2D", "32x4 %r = txl (coord: %p2, lod: %w, offset: %a)", kOffsets},
      {"2D", "32x4 %r = txd (coord: %p2, ddx: %dx2, ddy: %dy2, offset: %a)", kOffsets},
      {"2D", "32x4 %r = tg4 (coord: %p2, offset: %a)", kOffsets},
      {"2D, arrayed", "32x4 %r = txf (coord: %texel, lod: %level, offset: %c)", kOffsets},
      {"2D",
       "32x4 %r = tg4 (coord: %p2, gather_offset0: %a, gather_offset1: %b, "
       "gather_offset2: %c, gather_offset3: %d)",
       R"("lower_gather_offsets": true)"},
      {"2D, arrayed", "32x4 %r = txd (coord: %p3, ddx: %dx2, ddy: %dy2, min_lod: %w)", kGradients},
      {"Cube", "32x4 %r = txd (coord: %p3, ddx: %dx3, ddy: %dy3)", kGradients},
      {"Cube", "32x4 %r = tex (coord: %p3)", kCubes},
      {"Cube, arrayed", "32x4 %r = txl (coord: %p4, lod: %w)", kCubes},
      {"Cube, arrayed", "32x4 %r = txd (coord: %p4, ddx: %dx3, ddy: %dy3)", kCubesAndMore},
      {"Cube, arrayed", "32x3 %s = txs (lod: %level) (type=int)  %r = mov %s.xz", kCubesAndMore},
      {"2D, arrayed", "32x3 %s = txs (lod: %level) (type=int)  %r = mov %s.yz", kCubesAndMore},
  };
  for (const TexCase &test : kCases) {
    SCOPED_TRACE(concat(test.type, ": ", test.instruction));
    ShaderPtr shader = texShader(test);
    ImageDim dim =
        std::string_view(test.type).starts_with("Cube") ? ImageDim::Cube : ImageDim::Dim2D;
    std::vector<uint32_t> expected = sampleEverywhere(*shader, dim);
    EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 3U);

    Diagnostics diagnostics;
    TargetPtr target = parseTarget(concat(R"({"textures": {)", test.options, "}}"), diagnostics);
    std::string before = printText(*shader);
    ASSERT_TRUE(target && runPasses(*shader, "lower_tex", diagnostics, nullptr, target.get()) &&
                verify(*shader, diagnostics))
        << diagnostics.back().message;
    EXPECT_NE(printText(*shader), before);
    bool unfolded = std::string_view(test.options).find("cubes") != std::string_view::npos;
    EXPECT_EQ(sampleEverywhere(*shader, unfolded ? ImageDim::Dim2D : dim), expected);
  }
}

} // namespace
} // namespace spirnir
