#include "spirv/Grammar.h"

#include <gtest/gtest.h>

using namespace spirnir::spv;

TEST(Grammar, NamesAreTheCurrentOnes) {
  EXPECT_EQ(name(Op::Load), "OpLoad");
  EXPECT_EQ(name(Dim::Dim2D), "2D");
  EXPECT_EQ(name(BuiltIn(5319)), "LaunchIdKHR");
  EXPECT_EQ(name(Glsl::FMix), "FMix");
  EXPECT_EQ(name(Capability(0xffffffff)), "");
  EXPECT_EQ(fromName<Capability>("UntypedPointersKHR"), Capability(4473));
  EXPECT_EQ(fromName<Capability>("OpLoad"), std::nullopt);
}

TEST(Grammar, OpInfoGivesTheLeastShape) {
  OpInfo load = info(Op::Load);
  EXPECT_TRUE(load.known() && load.hasType() && load.hasResult());
  EXPECT_EQ(load.minOperands, 3);
  OpInfo typeFloat = info(Op::TypeFloat);
  EXPECT_TRUE(typeFloat.hasResult() && !typeFloat.hasType());
  EXPECT_EQ(typeFloat.minOperands, 2);
  EXPECT_TRUE(info(Op::Nop).known());
  EXPECT_FALSE(info(Op(9)).known());
  EXPECT_FALSE(info(Op(0xffff)).known());
}

TEST(Grammar, AnExtensionIsNeededUntilItIsCore) {
  EXPECT_EQ(extensionFor(Capability::DrawParameters, 0x10200), "SPV_KHR_shader_draw_parameters");
  EXPECT_EQ(extensionFor(Capability::DrawParameters, 0x10300), "");
  EXPECT_EQ(extensionFor(Capability::RayQueryKHR, 0x10600), "SPV_KHR_ray_query");
  EXPECT_EQ(impliedCapabilities(Capability::Geometry).front(), Capability::Shader);
  EXPECT_EQ(requirements(BuiltIn::ViewIndex).capabilities.front(), Capability::MultiView);
}
