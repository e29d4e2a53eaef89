// Whatever the facts of an op's sources allow, the facts of its result must allow what it computes.
#include "analysis/values/Facts.h"
#include "EdgeValues.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

constexpr unsigned kFactTrials = 60;

unsigned sizeOf(Operand operand, unsigned shared) {
  return operand.bitSize == Operand::kShared ? shared : operand.bitSize;
}

template <class Check> void forEachOpAndSize(unsigned sizes, Check check) {
  for (size_t op = 0; op < std::size(EnumNames<AluOp>::all); ++op)
    for (unsigned rest = sizes; rest; rest &= rest - 1)
      if (info(static_cast<AluOp>(op)).result.components == Operand::kShared)
        check(static_cast<AluOp>(op), rest & -rest);
}

TEST(Facts, KnownBitsAndRangesHoldTheResult) {
  EdgeValues values(1);
  forEachOpAndSize(8 | 32 | 64, [&](AluOp op, unsigned shared) {
    const AluInfo &entry = info(op);
    for (unsigned trial = 0; carriesIntegerFacts(op) && trial < kFactTrials; ++trial) {
      IntegerFacts facts[4];
      Components srcs[4] = {};
      for (unsigned i = 0; i < entry.numSrcs; ++i) {
        unsigned size = sizeOf(entry.srcs[i], shared);
        srcs[i] = {values.integer(size), values.integer(size), values.integer(size)};
        if (values.below(3) == 0)
          srcs[i][1] = srcs[i][2] = srcs[i][0];
        facts[i] = IntegerFacts::constant(srcs[i][0], size)
                       .either(IntegerFacts::constant(srcs[i][1], size))
                       .either(IntegerFacts::constant(srcs[i][2], size));
      }
      IntegerFacts result = factsOfOp(op, sizeOf(entry.result, shared), {facts, entry.numSrcs});
      Components computed = evaluate(op, shared, 3, {srcs, entry.numSrcs});
      for (unsigned lane = 0; lane < 3; ++lane)
        ASSERT_TRUE(result.contains(computed[lane])) << name(op) << " of " << shared << " bits on "
                                                     << srcs[0][lane] << ", " << srcs[1][lane];
    }
  });
}

TEST(Facts, FloatRangesHoldTheResult) {
  EdgeValues values(2);
  forEachOpAndSize(16 | 32 | 64, [&](AluOp op, unsigned shared) {
    const AluInfo &entry = info(op);
    for (unsigned trial = 0; entry.result.kind == Operand::Kind::Float && trial < kFactTrials;
         ++trial) {
      FloatFacts facts[4];
      Components srcs[4] = {};
      for (unsigned i = 0; i < entry.numSrcs; ++i) {
        unsigned size = sizeOf(entry.srcs[i], shared);
        srcs[i] = {values.integer(size), values.integer(size)};
        if (entry.srcs[i].kind != Operand::Kind::Float)
          continue;
        srcs[i] = {values.real(size), values.real(size)};
        facts[i] = FloatFacts::constant(decodeFloat(srcs[i][0], size))
                       .either(FloatFacts::constant(decodeFloat(srcs[i][1], size)));
      }
      FloatFacts result = factsOfOp(op, {facts, entry.numSrcs}, false);
      Components computed = evaluate(op, shared, 2, {srcs, entry.numSrcs});
      for (unsigned lane = 0; lane < 2; ++lane)
        ASSERT_TRUE(result.contains(decodeFloat(computed[lane], sizeOf(entry.result, shared))))
            << name(op) << " of " << shared << " bits on " << srcs[0][lane] << ", "
            << srcs[1][lane];
    }
  });
}

} // namespace
} // namespace spirnir
