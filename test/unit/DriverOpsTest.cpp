// The part of spirnir/DriverOps.h that IR text cannot reach.
#include "spirnir/DriverOps.h"
#include "ParseOne.h"
#include "spirnir/Passes.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

constexpr Operand kUint{Operand::Kind::Uint};
constexpr Operand kTwoUints[] = {kUint, kUint};
constexpr std::string_view kShift[] = {"shift"};
constexpr DriverOp kShiftAdd{.name = "shift_add",
                             .kind = DriverOpKind::Alu,
                             .result = kUint,
                             .srcs = kTwoUints,
                             .attrs = kShift,
                             .evaluate = [](std::span<const uint64_t> srcs,
                                            std::span<const uint32_t> attrs,
                                            unsigned) { return (srcs[0] << attrs[0]) + srcs[1]; }};

TEST(DriverOps, FoldOnceTheirEvaluationIsDeclared) {
  ShaderPtr shader = parseOne(R"(shader fragment main
    decl_op alu u shift_add (u, u) with (shift)
    decl_var shader_out uvec2 result (location=0)
    impl main {
      %a = load_const (1, 2)  %b = load_const (3, 4)  %result = deref_var &result
      %sum = @@shift_add (%a, %b) (shift=4)
      @store_deref (%result, %sum) })");
  auto stored = [](const Shader &in) {
    return in.entryPoint()->startBlock()->instrs().back()->src(1);
  };
  Diagnostics diagnostics;
  ASSERT_TRUE(runPasses(*shader, "performance", diagnostics));
  EXPECT_EQ(driverOpOf(*shader, stored(*shader)), shader->driverOps()[0]);

  EXPECT_EQ(declareOp(*shader, kShiftAdd, diagnostics), shader->driverOps()[0]);
  ShaderPtr copy = clone(*shader, diagnostics);
  shader.reset();
  ASSERT_TRUE(runPasses(*copy, "performance", diagnostics));
  const auto *folded = dyn_cast<LoadConstInstr>(stored(*copy));
  ASSERT_TRUE(folded);
  EXPECT_EQ(folded->value(0), 0x13U);
  EXPECT_EQ(folded->value(1), 0x24U);
}

TEST(DriverOps, KeepTheirPlacesAsMoreAreDeclared) {
  ShaderPtr shader = Shader::create(Stage::Compute, "main");
  Builder builder(*shader->createFunction("main"));
  Diagnostics diagnostics;
  std::vector<Instr *> instrs;
  for (unsigned i = 0; i < DriverOp::kMaxPerShader; ++i) {
    std::string name = "op" + std::to_string(i);
    instrs.push_back(buildOp(builder, declareOp(*shader, {.name = name}, diagnostics), {}));
  }
  EXPECT_TRUE(verify(*shader, diagnostics));
  EXPECT_EQ(driverOpOf(*shader, instrs[0])->name, "op0");
  EXPECT_EQ(driverOpOf(*shader, instrs[1000])->name, "op1000");
  EXPECT_FALSE(declareOp(*shader, {.name = "one_more"}, diagnostics));
  EXPECT_EQ(diagnostics.back().message, "a shader can declare at most 1024 ops");
}

} // namespace
} // namespace spirnir
