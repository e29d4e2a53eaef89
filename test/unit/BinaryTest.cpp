// Files that the writer makes of broken IR have a good checksum, so the reader must see the fault.
#include "spirnir/Binary.h"
#include "binary/Input.h"
#include "spirnir/Builder.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

/// Empty if what was built loads.
template <class Build> std::string whyRefused(Build build) {
  ShaderPtr shader = Shader::create(Stage::Compute, "main");
  Builder builder(*shader->createFunction("main"));
  build(builder);
  Diagnostics diagnostics;
  deserialize(serialize(*shader, diagnostics), diagnostics);
  return diagnostics.empty() ? "" : diagnostics.back().message;
}

constexpr const char *kUndominated = "a value is used where its definition does not dominate";

TEST(Binary, RefusesAValueFromAnotherBranch) {
  for (bool usedInElse : {false, true})
    EXPECT_EQ(whyRefused([&](Builder &b) {
                If *branch = b.pushIf(b.immBool(true));
                Instr *inner = b.immInt(1);
                usedInElse ? b.pushElse(branch) : b.pop(branch);
                b.ineg(inner);
              }),
              kUndominated);
}

TEST(Binary, TakesAValueFromALoopOnlyIfEveryExitPassesIt) {
  auto useAfterLoop = [](bool leavesEarly) {
    return whyRefused([&](Builder &b) {
      Loop *loop = b.pushLoop();
      If *exit = b.pushIf(b.immBool(true));
      if (leavesEarly)
        b.jump(JumpKind::Break);
      b.pop(exit);
      Instr *inner = b.immInt(1);
      b.jump(JumpKind::Break);
      b.pop(loop);
      b.ineg(inner);
    });
  };
  EXPECT_EQ(useAfterLoop(false), "");
  EXPECT_EQ(useAfterLoop(true), kUndominated);
}

TEST(Binary, RefusesAStoreToWhatIsOnlyRead) {
  std::string why = whyRefused([](Builder &b) {
    Variable *constants =
        b.shader().createVariable(Mode::PushConst, Type::get(ScalarKind::Uint, 32), "");
    DerefInstr *to = b.derefVar(constants);
    b.store(to, b.immInt(1));
  });
  EXPECT_NE(why.find("a store does not fit its memory"), std::string::npos) << why;
}

TEST(Binary, RefusesANumberOfMoreThanTenBytes) {
  std::vector<uint8_t> zero(12, 0x80);
  zero.back() = 0;
  EXPECT_EQ(binary::Input(std::span(zero).last(10)).number(), 0U);
  EXPECT_THROW(binary::Input(zero).number(), Failure);
}

} // namespace
} // namespace spirnir
