// Draws arithmetic that the algebraic rules have something to say about: operands that repeat, and
// constants such as 0, -1, masks and powers of two.
//
// Floats hold only small multiples of 1/4, so each result is exact however the ops are contracted
// or reordered, and no NaN or infinity comes up.
#include "BlockWriter.h"

#include <bit>

namespace spirnir::stress {

using spv::Glsl;

Id BlockWriter::operand() {
  constexpr uint32_t kEdges[] = {0, 1, 2, 3, 7, 10, 0x7fffffff, 0x80000000, UINT32_MAX};
  switch (random_.below(9)) {
  case 0: return number(random_.among(kEdges));
  case 1: return number(1U << random_.below(32));
  case 2: return number(UINT32_MAX >> random_.below(32));
  default: return pick(kUint);
  }
}

Id BlockWriter::glsl(Glsl op, Id type, std::vector<uint32_t> operands) {
  operands.insert(operands.begin(), {kGlsl, static_cast<uint32_t>(op)});
  return type == kFloat ? emit(Op::ExtInst, type, operands) : offer(Op::ExtInst, type, operands);
}

Id BlockWriter::drawInteger() {
  constexpr Op kUnary[] = {Op::Not, Op::SNegate, Op::BitCount, Op::BitReverse};
  constexpr Op kBinary[] = {Op::IAdd,       Op::IAdd,      Op::ISub,      Op::IMul,
                            Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor};
  constexpr Op kShifts[] = {Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic};
  constexpr Op kDivisions[] = {Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod};
  constexpr Glsl kChoices[] = {Glsl::UMin, Glsl::UMax, Glsl::SMin, Glsl::SMax};
  const Id a = pick(kUint);
  const Op binary = random_.among(kBinary);
  const Glsl choice = random_.among(kChoices);
  switch (random_.below(12)) {
  case 0: return offer(random_.among(kUnary), kUint, {a});
  case 1:
  case 2: {
    Id count = random_.oneIn(4) ? emit(Op::BitwiseAnd, kUint, {pick(kUint), number(31)})
                                : number(random_.below(32));
    return offer(random_.among(kShifts), kUint, {a, count});
  }
  case 3: {
    // Never 0 or -1.
    uint32_t magnitude = random_.oneIn(2) ? 2U << random_.below(31) : 2 + random_.below(1000);
    Id divisor = random_.oneIn(4) ? emit(Op::IAdd, kUint, {fewBits(3), number(1)})
                                  : number(random_.oneIn(4) ? 0 - magnitude : magnitude);
    return offer(random_.among(kDivisions), kUint, {a, divisor});
  }
  case 4: return glsl(choice, kUint, {a, operand()});
  case 5: return offer(Op::Select, kUint, {drawComparison(), operand(), operand()});
  case 6: {
    const uint32_t offset = random_.below(32), count = 1 + random_.below(32 - offset);
    return offer(random_.oneIn(2) ? Op::BitFieldUExtract : Op::BitFieldSExtract, kUint,
                 {a, number(offset), number(count)});
  }
  case 7: return offer(binary, kUint, {operand(), a});
  default: return offer(binary, kUint, {a, operand()});
  }
}

Id BlockWriter::drawPair() {
  constexpr Op kBinary[] = {Op::IAdd, Op::ISub, Op::IMul, Op::BitwiseAnd, Op::BitwiseOr};
  const Op binary = random_.among(kBinary);
  if (random_.oneIn(2))
    offer(Op::CompositeConstruct, kPair, {operand(), operand()});
  if (random_.oneIn(2))
    offer(Op::VectorShuffle, kPair, {pick(kPair), pick(kPair), random_.below(4), random_.below(4)});
  return offer(binary, kPair, {pick(kPair), pick(kPair)});
}

Id BlockWriter::drawComparison() {
  constexpr Op kOrders[] = {Op::IEqual,         Op::INotEqual, Op::ULessThan,
                            Op::ULessThanEqual, Op::SLessThan, Op::SGreaterThanEqual};
  constexpr Op kLogic[] = {Op::LogicalAnd, Op::LogicalOr, Op::LogicalEqual};
  const Op order = random_.among(kOrders), logic = random_.among(kLogic);
  Id result = offer(order, kBool, {pick(kUint), operand()});
  if (random_.oneIn(4))
    result = offer(Op::LogicalNot, kBool, {result});
  return random_.oneIn(3) ? offer(logic, kBool, {result, pick(kBool)}) : result;
}

/// Each level multiplies the magnitude by 8 at most.
Id BlockWriter::drawFloat(unsigned depth) {
  constexpr float kFactors[] = {0, 1, -1, 2, 3}, kTerms[] = {0, 1, -1, 0.5F, 0.25F};
  auto leaf = [&](std::span<const float> constants) {
    if (random_.oneIn(3))
      return globals_.add(Op::Constant, kFloat,
                          {std::bit_cast<uint32_t>(random_.among(constants))});
    return emit(Op::ConvertSToF, kFloat,
                {emit(Op::ShiftRightArithmetic, kUint, {pick(kUint), number(28)})});
  };
  if (depth == 0)
    return leaf(kTerms);

  constexpr Glsl kUnary[] = {Glsl::FAbs, Glsl::Floor, Glsl::Trunc};
  const Id a = drawFloat(depth - 1);
  const uint32_t choice = random_.below(10);
  if (choice < 2)
    return choice ? emit(Op::FNegate, kFloat, {a}) : glsl(random_.among(kUnary), kFloat, {a});
  if (choice < 5)
    return emit(Op::FMul, kFloat, {a, leaf(kFactors)});
  const Id b = random_.oneIn(6) ? a : drawFloat(random_.below(depth));
  if (choice == 5)
    return glsl(random_.oneIn(2) ? Glsl::FMin : Glsl::FMax, kFloat, {a, b});
  if (choice == 6) {
    const Op order = random_.oneIn(2) ? Op::FOrdLessThan : Op::FOrdEqual;
    return emit(Op::Select, kFloat, {offer(order, kBool, {a, b}), a, b});
  }
  return emit(random_.oneIn(2) ? Op::FAdd : Op::FSub, kFloat, {a, b});
}

Id BlockWriter::drawThroughFloats() {
  return offer(Op::ConvertFToS, kUint, {drawFloat(1 + random_.below(4))});
}

} // namespace spirnir::stress
