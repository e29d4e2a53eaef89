// Reads the bodies of functions. It checks what the builder relies on, and each instruction while
// that is at hand. The tree that is being built is its own stack.
#pragma once

#include "binary/TypeReader.h"
#include "spirnir/Builder.h"
#include "verify/Verifier.h"

namespace spirnir::binary {

class BodyReader {
public:
  /// The functions are in the order of their stored numbers.
  BodyReader(Input &in, TypeReader &types, std::span<Function *const> functions, Detail detail,
             Arena &scratch);

  Unchecked read(Function &function);

private:
  struct Shape {
    unsigned bitSize, numComponents;
  };

  void enter(Function &function);
  void startBlock(CfList &list);
  void openConstruct(Tag tag);
  /// False at the end of the function.
  bool closeList(Tag tag);
  void readPhiSources(std::span<Instr *const> instrs);

  void readPosition();
  Shape shape();
  Shape resultShape();
  Instr *valueAt(uint64_t distance);
  Instr *source() { return valueAt(in_.wide<uint16_t>()); }
  std::span<Instr *const> sources(size_t count);
  DerefInstr *pointer();

  Instr *checked(Instr *instr) const;
  Instr *checkedLater(Instr *instr) { return unchecked_.push(instr); }
  Instr *instruction(Tag tag);
  Instr *rareInstruction(Tag tag);
  template <size_t NumSrcs> Instr *alu();
  Instr *element();
  Instr *member();
  Instr *load();
  Instr *store();
  Instr *constant();
  Instr *phi();
  Instr *intrinsic(Tag tag);
  Instr *tex();
  Instr *call(Tag tag);

  Input &in_;
  TypeReader &types_;
  std::span<Function *const> functions_;
  Detail detail_;
  Builder builder_;
  /// The globals, then the locals of the function being read.
  ArenaVector<Variable *> variables_;
  size_t numGlobals_;
  ArenaVector<Instr *> values_;
  ArenaVector<Block *> blocks_;
  /// By block: whether its list is still open. If so, it dominates what is being read.
  ArenaVector<bool> isOpen_;
  ArenaVector<Instr *> unchecked_;
  ArenaVector<Unchecked::FarUse> farUses_;
  size_t numPhiSources_ = 0;
  ArenaVector<Instr *> sources_;
};

} // namespace spirnir::binary
