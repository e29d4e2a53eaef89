// The rules that the commonest instructions keep. They are inline because the reader of binary IR
// checks each instruction as it builds it.
#pragma once

#include "spirnir/Instr.h"
#include "spirnir/Type.h"

#include <bit>

namespace spirnir {

/// Whether a load or store can move the value from or to memory of this type.
inline bool holds(const Type *type, const Instr &value) {
  return type->isValue() && type->bitSize() == value.bitSize() &&
         type->numComponents() == value.numComponents();
}

inline bool isIndex(const Instr &value) {
  return value.numComponents() == 1 && value.bitSize() >= 8;
}

inline bool canBeIndexed(const Type *type) {
  return type->is(TypeKind::Array) || type->is(TypeKind::Matrix) || type->is(TypeKind::Vector);
}

/// True of most ALU instructions, and much quicker to see than which rule another one breaks: every
/// operand has its fixed size or else 32 bits, and every swizzle stays within its value.
template <size_t NumSrcs> bool isPlainlyRight(const AluInstr &alu, std::span<Use, NumSrcs> srcs) {
  auto fits = [](Operand operand, const Instr &value) {
    return value.bitSize() == (operand.bitSize == Operand::kShared ? 32 : operand.bitSize);
  };
  const AluInfo &entry = info(alu.op());
  unsigned count = alu.numComponents();
  if (srcs.size() != entry.numSrcs || count - 1 >= Swizzle::kLanes)
    return false;
  auto components = [&](Operand operand) {
    return operand.components != Operand::kShared ? operand.components : count;
  };
  bool right = fits(entry.result, alu);
  right &= components(entry.result) == count;
  size_t numSrcs = srcs.size();
#pragma GCC unroll 4
  for (size_t i = 0; i < numSrcs; ++i) {
    const Instr &value = *srcs[i].value();
    // Adding to all lanes at once sets the top bit of each that is too large.
    auto lanes = std::bit_cast<uint32_t>(srcs[i].swizzle());
    uint32_t excess = lanes | (lanes + (0x80 - value.numComponents()) * 0x01010101);
    right &= fits(entry.srcs[i], value);
    right &= (excess & 0x80808080 >> 8 * (4 - components(entry.srcs[i]))) == 0;
  }
  return right;
}

} // namespace spirnir
