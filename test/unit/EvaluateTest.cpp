// What no shader can pin down: rounding against an independent implementation, and that every op
// has a result for operands that SPIR-V leaves undefined.
#include "ir/Evaluate.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

#include <random>

namespace spirnir {
namespace {

using llvm::APFloat;

const llvm::fltSemantics &semanticsOf(unsigned bitSize) {
  return bitSize == 16   ? APFloat::IEEEhalf()
         : bitSize == 32 ? APFloat::IEEEsingle()
                         : APFloat::IEEEdouble();
}

uint64_t evaluateScalar(AluOp op, unsigned bitSize, uint64_t a, uint64_t b = 0,
                        FloatControls controls = {}) {
  return evaluate(op, bitSize, 1, {{{a}, {b}}}, controls)[0];
}

void expectSame(uint64_t actual, const APFloat &expected) {
  if (expected.isNaN())
    EXPECT_TRUE(APFloat(expected.getSemantics(),
                        llvm::APInt(expected.bitcastToAPInt().getBitWidth(), actual))
                    .isNaN());
  else
    EXPECT_EQ(actual, expected.bitcastToAPInt().getZExtValue());
}

TEST(Evaluate, RoundsAsAPFloatDoes) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 6000 && !HasFailure(); ++trial) {
    const unsigned bits = 16 << trial % 3;
    const bool towardZero = trial % 2;
    const auto mode = towardZero ? APFloat::rmTowardZero : APFloat::rmNearestTiesToEven;
    const FloatControls controls{.roundTowardZero = static_cast<uint8_t>(towardZero ? 112 : 0)};
    // Operands that share their upper bits cancel, and short ones make ties.
    const uint64_t a = random() >> (64 - bits) & ~uint64_t{0} << random() % bits;
    const uint64_t b = a ^ random() >> (64 - bits) >> random() % bits;
    SCOPED_TRACE(testing::Message() << bits << " bits: " << std::hex << a << ", " << b);
    const APFloat x(semanticsOf(bits), llvm::APInt(bits, a));
    const APFloat y(semanticsOf(bits), llvm::APInt(bits, b));

    for (auto [op, method] :
         {std::pair(AluOp::fadd, &APFloat::add), std::pair(AluOp::fsub, &APFloat::subtract),
          std::pair(AluOp::fmul, &APFloat::multiply), std::pair(AluOp::fdiv, &APFloat::divide)}) {
      APFloat expected = x;
      (expected.*method)(y, mode);
      expectSame(evaluateScalar(op, bits, a, b, controls), expected);
    }
    APFloat fused = x;
    fused.fusedMultiplyAdd(y, -x, mode);
    expectSame(evaluate(AluOp::ffma, bits, 1, {{{a}, {b}, {(-x).bitcastToAPInt().getZExtValue()}}},
                        controls)[0],
               fused);
    const int power = static_cast<int>(random() % 80) - 40;
    expectSame(evaluateScalar(AluOp::ldexp, bits, a, static_cast<uint32_t>(power), controls),
               scalbn(x, power, mode));

    APFloat half = y, single(APFloat::IEEEsingle());
    bool inexact = false;
    half.convert(APFloat::IEEEhalf(), mode, &inexact);
    expectSame(evaluateScalar(AluOp::f2f16, bits, b, 0, controls), half);
    single.convertFromAPInt(llvm::APInt(bits, a), /*IsSigned=*/true, mode);
    expectSame(evaluateScalar(AluOp::i2f32, bits, a, 0, controls), single);
  }
}

TEST(Evaluate, TakesRootsTowardZero) {
  // The nearest double to the root of 2 is above it.
  const uint64_t two = encodeFloat(2, 64), four = encodeFloat(4, 64);
  EXPECT_EQ(evaluateScalar(AluOp::fsqrt, 64, two), 0x3ff6a09e667f3bcdU);
  EXPECT_EQ(evaluateScalar(AluOp::fsqrt, 64, two, 0, {.roundTowardZero = 64}), 0x3ff6a09e667f3bccU);
  EXPECT_EQ(evaluateScalar(AluOp::fsqrt, 64, four, 0, {.roundTowardZero = 64}), two);
}

TEST(Evaluate, GivesEveryOpAResultOfItsSize) {
  for (size_t number = 0; number < std::size(EnumNames<AluOp>::all); ++number)
    for (unsigned bits : {8, 16, 32, 64}) {
      const auto op = static_cast<AluOp>(number);
      const AluInfo &entry = info(op);
      if (bits == 8 && entry.srcs[0].kind == Operand::Kind::Float)
        continue;
      auto sizeOf = [&](Operand operand) { return operand.bitSize ? operand.bitSize : bits; };
      // Each source is 0, all ones, the sign bit alone, or all but that.
      for (unsigned choice = 0; choice < 1U << 2 * entry.numSrcs; ++choice) {
        Components srcs[4];
        for (unsigned i = 0; i < entry.numSrcs; ++i) {
          const uint64_t ones = llvm::maxUIntN(sizeOf(entry.srcs[i]));
          srcs[i].fill(
              std::array<uint64_t, 4>{0, ones, ones / 2 + 1, ones / 2}[choice >> 2 * i & 3]);
        }
        for (uint64_t component : evaluate(op, bits, 1, {srcs, entry.numSrcs}))
          ASSERT_TRUE(llvm::isUIntN(sizeOf(entry.result), component)) << name(op) << bits;
      }
    }
}

} // namespace
} // namespace spirnir
