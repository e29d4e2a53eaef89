// The interpreter's vectorized loops give the very bits that the evaluator gives.
#include "interpret/code/LaneLoops.h"

#include <gtest/gtest.h>

#include <random>

namespace spirnir::interpret {
namespace {

using WideRow = std::array<Word, kMaxLanes>;

WideRow drawRow(std::mt19937 &random, const Operand &operand) {
  // Zeros, denormals, ties, the ends of the integers' ranges, infinity, and both kinds of NaN.
  constexpr Word kEdges[] = {0,          1,          32,         0x007fffff, 0x00800000, 0x3f000000,
                             0x3f800000, 0x40200000, 0x4b000001, 0x4effffff, 0x4f000000, 0x4f800000,
                             0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fffffff};
  WideRow row;
  for (Word &word : row) {
    word = random() % 3 ? kEdges[random() % std::size(kEdges)] ^ random() << 31 : random();
    if (operand.kind == Operand::Kind::Bool)
      word &= 1;
  }
  return row;
}

TEST(LaneLoops, AgreeWithTheEvaluator) {
  std::mt19937 random(1);
  unsigned numKernels = 0;
  for (size_t number = 0; number < std::size(EnumNames<AluOp>::all); ++number) {
    const auto op = static_cast<AluOp>(number);
    const Kernel kernel = findKernel(op, {});
    numKernels += kernel != nullptr;
    for (int trial = 0; kernel && trial < 16; ++trial) {
      const Operand *srcs = info(op).srcs;
      const WideRow a = drawRow(random, srcs[0]), b = drawRow(random, srcs[1]),
                    c = drawRow(random, srcs[2]);
      WideRow result;
      kernel(lanesBelow(kMaxLanes), result.data(), a.data(), b.data(), c.data());
      for (unsigned i = 0; i < kMaxLanes; ++i)
        ASSERT_EQ(result[i], evaluate(op, 32, 1, {{{a[i]}, {b[i]}, {c[i]}}})[0])
            << name(op) << std::hex << ' ' << a[i] << ' ' << b[i] << ' ' << c[i];
    }
  }
  EXPECT_GT(numKernels, 60U);
}

TEST(LaneLoops, LeaveOtherRoundingToTheEvaluator) {
  EXPECT_EQ(findKernel(AluOp::fadd, {.flushDenormals = 32}), nullptr);
  EXPECT_EQ(findKernel(AluOp::i2f32, {.roundTowardZero = 32}), nullptr);
  EXPECT_NE(findKernel(AluOp::iadd, {.roundTowardZero = 32}), nullptr);
  EXPECT_NE(findKernel(AluOp::fadd, {.flushDenormals = 16}), nullptr);
}

} // namespace
} // namespace spirnir::interpret
