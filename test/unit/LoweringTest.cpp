// The parts of lowering that only a driver's own code can reach.
#include "spirnir/Lowering.h"
#include "ParseOne.h"
#include "spirnir/Divergence.h"
#include "spirnir/Passes.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

constexpr std::string_view kFragment = R"(spirnir 1
shader fragment main
decl_struct Data (block) {
    vec2 uv (offset=8)
}
decl_var ubo Data[2][3] data (set=1, binding=2)
decl_var uniform sampled_image<float, dim=2D> image (set=0, binding=5)
decl_var shader_out vec4 color (location=3)
impl main {
    block b0:
    32    %0 = load_const (1)
    32    %1 = load_const (2)
    64    %2 = deref_var &data
    64    %3 = deref_array &%2[%0]
    64    %4 = deref_array &%3[%1]
    64    %5 = deref_struct &%4->uv (non_uniform)
    32x2  %6 = @load_deref (%5) (access=non_uniform)
    64    %7 = deref_var &image
    32x4  %8 = tex (texture_deref: %7, sampler_deref: %7, coord: %6)
    32x4  %9 = fmul %8, %8
    64    %10 = deref_var &color
          @store_deref (%10, %9) (wrmask=xyzw)
})";

/// The IR, or else the error.
std::string lower(const LoweringOptions &options) {
  ShaderPtr shader = parseOne(kFragment);
  Diagnostics diagnostics;
  bool lowered =
      runPasses(*shader, "backend", diagnostics, &options) && verify(*shader, diagnostics);
  return lowered ? printText(*shader) : diagnostics.back().message;
}

struct Layout final : LoweringCallbacks {
  unsigned bitSize = 32;
  std::vector<bool> nonUniform;

  Instr *descriptor(Builder &builder, const Descriptor &descriptor) override {
    nonUniform.push_back(descriptor.nonUniform);
    Instr *first = builder.immInt(descriptor.set * 100 + descriptor.binding * 10);
    return builder.convert(builder.iadd(first, descriptor.index), ScalarKind::Uint,
                           ScalarKind::Uint, bitSize);
  }
  uint32_t driverLocation(const Variable & /*variable*/, Slot slot) override {
    return 40 + slot.index;
  }
  bool keepVector(const AluInstr &alu) override { return alu.op() == AluOp::fmul; }
};

TEST(Lowering, CallbacksDecideIndicesHandlesAndLocations) {
  Layout layout;
  std::string text = lower({.callbacks = &layout});
  for (const char *expected : {" (125), ", " (50)", "deref_cast (uniform sampled_image", "base=43"})
    EXPECT_NE(text.find(expected), std::string::npos) << expected << " is not in\n" << text;
  EXPECT_EQ(text.find("vulkan_resource_index"), std::string::npos);
  EXPECT_EQ(text.find("fmul"), text.rfind("fmul"));
  EXPECT_EQ(layout.nonUniform, std::vector({true, false}));
}

TEST(Lowering, UnsuitableOptionsAreErrors) {
  Layout layout;
  layout.bitSize = 64;
  EXPECT_EQ(lower({.callbacks = &layout}),
            "the descriptor callback gave a value of the wrong size for set 1, binding 2");
  EXPECT_EQ(lower({.shared = {AddressFormat::IndexOffset}}),
            "the address format chosen for shared memory does not suit it");
  EXPECT_EQ(lower({.ubo = {AddressFormat::Global64, 12}}),
            "the base alignment of ubo memory must be a power of two");
}

TEST(Divergence, AUniformCounterDivergesAfterItsLoop) {
  ShaderPtr shader = parseOne(R"(spirnir 1
shader compute main
impl main {
    block b0:
    32    %0 = load_const (1)
    32    %1 = @load_local_invocation_index ()
    loop {
        block b1:
        32    %2 = phi (b0: %0, b4: %3)
        32    %3 = iadd %2, %0
        1     %4 = ult %1, %3
        if %4 {
            block b2:
                  break
        } else {
            block b3:
        }
        block b4:
    }
    block b5:
    32    %5 = imul %3, %0
})");
  ASSERT_TRUE(shader);
  Function &function = *shader->entryPoint();
  Diagnostics diagnostics;
  std::optional<Divergence> divergence = Divergence::analyze(function, diagnostics);
  ASSERT_TRUE(divergence);
  const auto *loop = cast<Loop>(function.startBlock()->next());
  const Instr *inside = loop->header()->instrs().back(), *after = loop->after()->instrs().front();
  EXPECT_TRUE(divergence->isDivergent(*loop));
  EXPECT_FALSE(divergence->isDivergent(*after->src(0)));
  EXPECT_FALSE(divergence->isDivergent(inside->use(1)));
  EXPECT_TRUE(divergence->isDivergent(after->use(0)));
  EXPECT_FALSE(divergence->isDivergent(after->use(1)));
  EXPECT_TRUE(divergence->isDivergent(*after));
  EXPECT_TRUE(divergence->isDivergent(*Builder(function).immInt(0)));
}

} // namespace
} // namespace spirnir
