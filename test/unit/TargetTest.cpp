// The promises about targets as a whole: what the core is enough for, and the calls that build one.
#include "target/Target.h"
#include "ir/Evaluate.h"
#include "spirnir/Passes.h"
#include "spirv/AluForms.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace spirnir {
namespace {

TargetPtr shippedTarget(const std::string &name) {
  std::ostringstream text;
  text << std::ifstream(SPIRNIR_SOURCE_DIR "/utils/targets/" + name + ".json").rdbuf();
  Diagnostics diagnostics;
  return parseTarget(text.str(), diagnostics);
}

/// A shader that stores the op's result for operands that are not known.
ShaderPtr shaderWith(AluOp op, unsigned sharedSize) {
  ShaderPtr shader = Shader::create(Stage::Compute, "main");
  Builder builder(*shader->createFunction("main"));
  const AluInfo &entry = info(op);
  AluSrc srcs[4];
  for (unsigned i = 0; i < entry.numSrcs; ++i) {
    Operand src = entry.srcs[i];
    srcs[i] = builder.intrinsic(Intrinsic::load_scratch, {builder.immInt(32 * i)}, {},
                                src.bitSize ? src.bitSize : sharedSize,
                                std::max<unsigned>(src.components, 1));
  }
  Instr *result = builder.alu(op, {srcs, entry.numSrcs});
  builder.intrinsic(Intrinsic::store_scratch, {result, builder.immInt(0)}, {0xfU});
  return shader;
}

TEST(Targets, EachShippedOneExpressesEveryOp) {
  for (const char *targetName : {"core", "tiny", "full"}) {
    TargetPtr target = shippedTarget(targetName);
    ASSERT_TRUE(target) << targetName;
    for (size_t index = 0; index < std::size(EnumNames<AluOp>::all); ++index) {
      auto op = static_cast<AluOp>(index);
      for (unsigned size : {1, 8, 16, 32, 64}) {
        // Only OpenCL has the transcendentals of doubles.
        if (!(sharedSizes(op) & size) || size > spv::formOf(op).maxBitSize)
          continue;
        ShaderPtr shader = shaderWith(op, size);
        Diagnostics diagnostics;
        ASSERT_TRUE(runPasses(*shader, "lower_alu", diagnostics, nullptr, target.get()))
            << diagnostics.back().message;
        rewriteInstrs(*shader, [&](Builder &, Instr *instr) {
          const auto *alu = dyn_cast<AluInstr>(instr);
          EXPECT_TRUE(!alu || target->runs(alu->op(), sharedBitSize(*alu)))
              << name(op) << " of " << size << " bits leaves " << name(alu->op()) << " on "
              << targetName;
          return false;
        });
      }
    }
  }
}

TEST(Targets, AreBuiltByCalls) {
  Diagnostics diagnostics;
  TargetPtr target = createTarget(diagnostics);
  EXPECT_TRUE(targetHasOp(*target, AluOp::vec2, 64));
  EXPECT_FALSE(targetHasOp(*target, AluOp::fadd, 32));
  EXPECT_TRUE(addTargetOp(*target, AluOp::fadd, 32, diagnostics));
  EXPECT_TRUE(targetHasOp(*target, AluOp::fadd, 32));
  EXPECT_FALSE(targetHasOp(*target, AluOp::fadd, 16));
  EXPECT_TRUE(setTargetOption(*target, "fuse_multiply_add", 1, diagnostics));
  EXPECT_TRUE(target->options().fuseMultiplyAdd);

  EXPECT_FALSE(addTargetOp(*target, AluOp::fadd, 8, diagnostics));
  EXPECT_FALSE(setTargetOption(*target, "fuse_multiply_add", 2, diagnostics));
  EXPECT_FALSE(setTargetOption(*target, "fuse", 1, diagnostics));
  EXPECT_EQ(diagnostics.size(), 3U);
}

} // namespace
} // namespace spirnir
