// What each ALU op computes, for specialization constants, folding and the interpreter alike.
#pragma once

#include "spirnir/Instr.h"

#include <array>

namespace spirnir {

class Shader;

/// The components of a value, each zero-extended.
using Components = std::array<uint64_t, kMaxComponents>;

/// The shader's float modes. Each is a sum of the bit sizes (16, 32, 64) that it applies to.
struct FloatControls {
  uint8_t flushDenormals = 0;
  uint8_t roundTowardZero = 0;

  static FloatControls of(const Shader &shader);
  /// Takes in an execution mode, whose first operand is `bitSize` if it is a float control.
  void add(ExecutionMode mode, uint32_t bitSize);
};

/// `bitSize` is the one that the op's unsized operands share, and `numComponents` the result's.
/// The sources are already swizzled. Every input has a result.
Components evaluate(AluOp op, unsigned bitSize, unsigned numComponents,
                    std::span<const Components> srcs, FloatControls controls = {});
/// The same for an instruction, given all the components of each of its sources.
Components evaluate(const AluInstr &alu, const uint64_t *const (&values)[4],
                    FloatControls controls);

/// The bit size that an instruction's unsized operands share; the result's if it has none.
inline unsigned sharedBitSize(const AluInstr &alu) {
  const AluInfo &entry = info(alu.op());
  for (unsigned i = 0; i < entry.numSrcs; ++i)
    if (entry.srcs[i].bitSize == Operand::kShared)
      return alu.src(i)->bitSize();
  return alu.bitSize();
}

/// What a reduction gives for no values.
uint64_t identityOf(AluOp op, unsigned bitSize);

/// The bits of the nearest float of the given kind and size, and the reverse.
uint64_t encodeFloat(double value, unsigned bitSize, ScalarKind kind = ScalarKind::Float);
double decodeFloat(uint64_t bits, unsigned bitSize, ScalarKind kind = ScalarKind::Float);

} // namespace spirnir
