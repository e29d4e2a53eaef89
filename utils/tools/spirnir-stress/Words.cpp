// What SPIR-V's arithmetic gives on 32-bit words, for the operands that the programs give it.
#include "Program.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace spirnir::stress {
namespace {

float asFloat(uint32_t word) { return std::bit_cast<float>(word); }
uint32_t asWord(float value) { return std::bit_cast<uint32_t>(value); }
int32_t asSigned(uint32_t word) { return static_cast<int32_t>(word); }

uint32_t computeGlsl(spv::Glsl op, uint32_t a, uint32_t b) {
  using enum spv::Glsl;
  switch (op) {
  case UMin: return std::min(a, b);
  case UMax: return std::max(a, b);
  case SMin: return std::min(asSigned(a), asSigned(b));
  case SMax: return std::max(asSigned(a), asSigned(b));
  case FMin: return asWord(std::min(asFloat(a), asFloat(b)));
  case FMax: return asWord(std::max(asFloat(a), asFloat(b)));
  case FAbs: return asWord(std::abs(asFloat(a)));
  case Floor: return asWord(std::floor(asFloat(a)));
  default: return asWord(std::trunc(asFloat(a)));
  }
}

uint32_t reversed(uint32_t word) {
  uint32_t result = 0;
  for (int i = 0; i < 32; ++i)
    result = result << 1 | (word >> i & 1);
  return result;
}

} // namespace

std::optional<uint32_t> computeWord(Op op, std::span<const uint32_t> words) {
  std::array<uint32_t, 4> padded{};
  std::ranges::copy(words.first(std::min(words.size(), padded.size())), padded.begin());
  const auto [a, b, c, d] = padded;
  switch (op) {
  case Op::ExtInst: return computeGlsl(static_cast<spv::Glsl>(b), c, d);
  case Op::Not: return ~a;
  case Op::SNegate: return 0 - a;
  case Op::BitCount: return std::popcount(a);
  case Op::BitReverse: return reversed(a);
  case Op::IAdd: return a + b;
  case Op::ISub: return a - b;
  case Op::IMul: return a * b;
  case Op::UDiv: return a / b;
  case Op::UMod: return a % b;
  case Op::SDiv: return asSigned(a) / asSigned(b);
  case Op::SRem: return asSigned(a) % asSigned(b);
  case Op::SMod: return (int64_t{asSigned(a)} % asSigned(b) + asSigned(b)) % asSigned(b);
  case Op::LogicalAnd:
  case Op::BitwiseAnd: return a & b;
  case Op::LogicalOr:
  case Op::BitwiseOr: return a | b;
  case Op::BitwiseXor: return a ^ b;
  case Op::ShiftLeftLogical: return a << b;
  case Op::ShiftRightLogical: return a >> b;
  case Op::ShiftRightArithmetic: return asSigned(a) >> b;
  case Op::BitFieldUExtract: return a << (32 - b - c) >> (32 - c);
  case Op::BitFieldSExtract: return asSigned(a << (32 - b - c)) >> (32 - c);
  case Op::LogicalNot: return !a;
  case Op::LogicalEqual:
  case Op::IEqual: return a == b;
  case Op::INotEqual: return a != b;
  case Op::ULessThan: return a < b;
  case Op::ULessThanEqual: return a <= b;
  case Op::SLessThan: return asSigned(a) < asSigned(b);
  case Op::SGreaterThanEqual: return asSigned(a) >= asSigned(b);
  case Op::ConvertSToF: return asWord(static_cast<float>(asSigned(a)));
  case Op::ConvertFToS: return static_cast<int32_t>(asFloat(a));
  case Op::FNegate: return asWord(-asFloat(a));
  case Op::FAdd: return asWord(asFloat(a) + asFloat(b));
  case Op::FSub: return asWord(asFloat(a) - asFloat(b));
  case Op::FMul: return asWord(asFloat(a) * asFloat(b));
  case Op::FOrdLessThan: return asFloat(a) < asFloat(b);
  case Op::FOrdEqual: return asFloat(a) == asFloat(b);
  default: return std::nullopt;
  }
}

} // namespace spirnir::stress
