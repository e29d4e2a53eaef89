// Checks the values of one instruction against the operands of its table entry.
#pragma once

#include "spirnir/Instr.h"
#include "support/Failure.h"

namespace spirnir {

/// Fills in a size or count of 0 from the result's operand, or from the sources that share it.
inline void inferResultShape(Operand result, const Operand *operands, std::span<Instr *const> srcs,
                             unsigned &bitSize, unsigned &numComponents) {
  if (result.kind == Operand::Kind::Void)
    return;
  bitSize = bitSize ? bitSize : result.bitSize;
  numComponents = numComponents ? numComponents : result.components;
  for (size_t i = 0; i < srcs.size(); ++i) {
    if (bitSize == Operand::kShared && operands[i].bitSize == Operand::kShared)
      bitSize = srcs[i]->bitSize();
    if (numComponents == Operand::kShared && operands[i].components == Operand::kShared)
      numComponents = srcs[i]->numComponents();
  }
}

class OperandMatcher {
public:
  explicit OperandMatcher(std::string_view opName) : opName_(opName) {}

  /// For an instruction that reads all of each source.
  void matchAll(const Instr &instr, Operand result, std::span<const Operand> srcs) {
    if (instr.numSrcs() != srcs.size())
      fail(opName_, " takes ", counted(srcs.size(), "source"), ", not ", instr.numSrcs());
    matchResult(instr, result);
    for (unsigned i = 0; i < srcs.size(); ++i)
      matchSource(i, *instr.src(i), instr.src(i)->numComponents(), srcs[i]);
  }

  void matchResult(const Instr &instr, Operand operand) {
    if (instr.hasResult() != (operand.kind != Operand::Kind::Void))
      fail(opName_, instr.hasResult() ? " has no result" : " needs a result");
    if (instr.hasResult() && !matches(operand, instr.bitSize(), instr.numComponents()))
      fail(opName_, " cannot give ", counted(instr.numComponents(), "component"), " of ",
           counted(instr.bitSize(), "bit"));
  }

  void matchSource(unsigned position, const Instr &value, unsigned numComponents, Operand operand) {
    if (operand.kind == Operand::Kind::Deref && !isa<DerefInstr>(&value))
      fail("source ", position, " of ", opName_, " must be a deref");
    if (numComponents > 4 || !matches(operand, value.bitSize(), numComponents))
      fail("source ", position, " of ", opName_, " cannot be ", counted(numComponents, "component"),
           " of ", counted(value.bitSize(), "bit"));
  }

private:
  bool matches(Operand operand, unsigned bitSize, unsigned numComponents) {
    unsigned smallest = operand.kind == Operand::Kind::Float ? 16
                        : operand.kind == Operand::Kind::Int || operand.kind == Operand::Kind::Uint
                            ? 8
                            : 1;
    return bitSize >= smallest && agrees(operand.bitSize, bitSize, sharedBitSize_) &&
           agrees(operand.components, numComponents, sharedComponents_);
  }

  static bool agrees(unsigned wanted, unsigned actual, unsigned &shared) {
    if (wanted != Operand::kShared)
      return wanted == Operand::kFree || wanted == actual;
    if (!shared)
      shared = actual;
    return shared == actual;
  }

  std::string_view opName_;
  unsigned sharedBitSize_ = 0;
  unsigned sharedComponents_ = 0;
};

} // namespace spirnir
