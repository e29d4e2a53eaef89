// Misuse of the public headers does not compile, or stops a build that has assertions.
#include "spirnir/Builder.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

template <class... Srcs>
concept MakesFfma = requires(Builder builder, Srcs... srcs) { builder.ffma(srcs...); };
static_assert(MakesFfma<Instr *, Instr *, AluSrc>);
static_assert(!MakesFfma<Instr *> && !MakesFfma<Instr *, Instr *, Instr *, Instr *>);

TEST(Flags, HoldEveryMode) {
  for (size_t i = 1; i < std::size(EnumNames<Mode>::all); ++i) {
    Flags<Mode> set = Mode::FunctionTemp | static_cast<Mode>(i);
    EXPECT_EQ(set.bits(), 1U | 1U << i);
  }
}

#ifndef NDEBUG
TEST(BuilderDeathTest, NamesTheBrokenContract) {
  ShaderPtr shader = Shader::create(Stage::Compute, "main");
  Builder builder(*shader->createFunction("main"));
  Instr *one = builder.immInt(1);
  EXPECT_DEATH(builder.alu(AluOp::ffma, {one}), "another number of sources");
  EXPECT_DEATH(builder.intrinsic(Intrinsic::elect, {one}), "another number of sources");
  builder.setCursorBefore(one);
  one->erase();
  EXPECT_DEATH(builder.immInt(2), "erased or moved");
}
#endif

} // namespace
} // namespace spirnir
