// A guess at the bytes of IR that a module becomes, which pass 1 adds up. The shader's first buffer
// has that size: too low costs an allocation, and too high, memory.
#pragma once

#include "spirnir/Shader.h"
#include "spirv/Grammar.h"

namespace spirnir::translator {

/// For an instruction in a block, by its length.
struct IrSize {
  int16_t fixed = 0;
  uint8_t perWord = 0;

  constexpr int64_t of(uint32_t numWords) const { return fixed + int64_t{perWord} * numWords; }
};

constexpr IrSize irSizeOf(spv::Op op) {
  constexpr int kInstr = sizeof(Instr), kUse = sizeof(Use), kPayload = 16;
  constexpr int kLoad = kInstr + kUse + kPayload;
  // The mean of a step to a member, to an element, and to a component, which makes no deref.
  constexpr int kStep = 100;
  // With its two branches and the block after it. A loop also has the if that leaves it.
  constexpr int kConstruct = sizeof(If) + kUse + 3 * sizeof(Block);
  // A matrix is loaded, and multiplied, a column at a time.
  constexpr int kColumn = kStep + kLoad + kInstr + 3 * kUse;
  auto size = [](int bytes, int perWord = 0, int afterWords = 0) {
    return IrSize{static_cast<int16_t>(bytes - afterWords * perWord),
                  static_cast<uint8_t>(perWord)};
  };
  using enum spv::Op;
  switch (op) {
  case Line:
  case NoLine:
  case Bitcast:
  case CopyObject:
  case Branch:
  case BranchConditional:
  case Return: return size(0);
  case Variable: return size(sizeof(spirnir::Variable) + kInstr + 2 * kPayload);
  case Load:
  case VectorShuffle: return size(kLoad);
  case Store: return size(kLoad + kUse);
  case CompositeExtract: return size(kInstr + kUse);
  case AccessChain:
  case InBoundsAccessChain: return size(kPayload, kStep, 4);
  case ExtInst: return size(kInstr + kUse, kUse, 5);
  case FunctionCall: return size(4 * kLoad, kUse, 3);
  case Phi: return size(kInstr, (kUse + sizeof(void *)) / 2, 3);
  case SelectionMerge: return size(kConstruct);
  case LoopMerge: return size(2 * kConstruct);
  case VectorTimesMatrix:
  case MatrixTimesVector: return size(4 * kColumn);
  case MatrixTimesMatrix: return size(10 * kColumn);
  default: return size(kInstr, kUse, 3);
  }
}

/// The mean of a type, a constant or a global variable.
inline constexpr int kIrBytesOfDeclaration = 40;
/// The entry point's function, the execution modes and the capabilities.
inline constexpr int kIrBytesOfShader = 280;

} // namespace spirnir::translator
