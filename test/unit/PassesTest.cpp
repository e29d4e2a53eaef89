// The parts of spirnir/Passes.h that no tool calls.
#include "spirnir/Passes.h"
#include "ParseOne.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

TEST(Passes, CloneLosesNothingAndOutlivesTheOriginal) {
  ShaderPtr original = parseOne(R"(
    shader fragment main
    spirv_version 1.3  memory_model vulkan  subgroup_size 32  capabilities Shader, Int64
    execution_mode DenormPreserve 32
    spec_const 3 int count = 7 default 3
    decl_struct Block (block) { mat2<stride=16, row_major>[2, stride=32] m (offset=0)
                                ptr<global> next (offset=64, access=volatile) }
    decl_var ssbo Block buffer (set=1, binding=2, access=coherent)
    decl_var uniform sampled_image<float, dim=1D> picture (set=0, binding=0)
    decl_var shader_out vec4 color (location=1, mediump)
    decl_var shader_temp vec2[2] pair = {(1.0, 2.0), zero}
    impl main {
    block entry:
      decl_var function_temp ptr<shared, int[3]> pointer
      %x = load_const (0.5)  %picture = deref_var &picture  %color = deref_var &color
      loop (unroll=never) {
        %y = phi (entry: %x, end: %z)
        32x4 %texel = tex (texture_deref: %picture, sampler_deref: %picture, coord: %y)
        %z = fmul %texel.w, %y (exact)
        call f (%color)
      } continue { %c = @elect  if %c { break } block end: }
    }
    impl f (shader_out vec4) {
      64 %p = @load_param ()
      %block = deref_cast (global Block) %p (align=8)
      return
    })");
  std::string text = printText(*original);
  Diagnostics diagnostics;
  ShaderPtr copy = clone(*original, diagnostics);
  ASSERT_TRUE(copy);
  EXPECT_NE(copy->variables().front()->type(), original->variables().front()->type());
  ASSERT_TRUE(runPasses(*original, "driver", diagnostics));
  original.reset();
  EXPECT_TRUE(verify(*copy, diagnostics));
  EXPECT_EQ(printText(*copy), text);
}

TEST(Passes, ALambdaSeesEachInstructionOnceWhileItBuildsControlFlow) {
  ShaderPtr shader =
      parseOne("shader fragment main  impl main { @demote  loop { @demote }  @demote }");
  unsigned seen = 0;
  EXPECT_TRUE(rewriteInstrs(*shader, [&](Builder &builder, Instr *instr) {
    builder.pushIf(builder.intrinsic(Intrinsic::elect, {}));
    builder.intrinsic(Intrinsic::demote, {});
    instr->erase();
    return ++seen == 1;
  }));
  EXPECT_EQ(seen, 3U);
  EXPECT_EQ(printText(*shader), printText(*parseOne(R"(shader fragment main  impl main {
    %a = @elect  if %a { @demote }
    loop { %b = @elect  if %b { @demote } }
    %c = @elect  if %c { @demote } })")));
}

TEST(Passes, BuildingPastTheMemoryLimitIsAnErrorUnderAGuard) {
  ShaderPtr shader = Shader::create(Stage::Compute, "main", {.memoryBytes = 65536});
  Builder builder(*shader->createFunction("main"));
  Diagnostics diagnostics;
  EXPECT_TRUE(runGuarded(diagnostics, [&] { builder.intrinsic(Intrinsic::elect, {}); }));
  EXPECT_TRUE(diagnostics.empty());
  EXPECT_FALSE(runGuarded(diagnostics, [&] {
    for (int i = 0; i < 65536; ++i)
      builder.intrinsic(Intrinsic::elect, {});
  }));
  ASSERT_EQ(diagnostics.size(), 1U);
  EXPECT_EQ(diagnostics[0].message, "the memory needed exceeds the memory-bytes limit of 65536");
}

TEST(Passes, TheOutcomeSaysWhetherAnythingChanged) {
  ShaderPtr shader = parseOne("shader compute main  impl main { %unused = load_const (1) }");
  Diagnostics diagnostics;
  EXPECT_EQ(applyPasses(*shader, "cse", diagnostics), PassOutcome::Unchanged);
  EXPECT_EQ(applyPasses(*shader, "dce,cse", diagnostics), PassOutcome::Changed);
  EXPECT_EQ(applyPasses(*shader, "driver", diagnostics), PassOutcome::Unchanged);
  EXPECT_EQ(applyPasses(*shader, "nonesuch", diagnostics), PassOutcome::Failed);
}

TEST(Passes, AnUnknownNameIsRefusedBeforeAnythingRuns) {
  ShaderPtr shader = parseOne("shader compute main  impl main { %unused = load_const (1) }");
  Diagnostics diagnostics;
  EXPECT_FALSE(runPasses(*shader, "dce, nonesuch", diagnostics));
  ASSERT_EQ(diagnostics.size(), 1U);
  EXPECT_EQ(diagnostics[0].message, "there is no pass or pipeline named 'nonesuch'");
  EXPECT_EQ(shader->countInstructions(), 1U);
}

} // namespace
} // namespace spirnir
