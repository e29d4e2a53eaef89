// Reads the bodies of functions. It checks what the builder relies on, and has the verifier check
// each instruction while that is at hand. The tree that is being built is its own stack.
#pragma once

#include "binary/TypeReader.h"
#include "spirnir/Builder.h"

namespace spirnir::binary {

class BodyReader {
public:
  /// What instructions refer to, by their stored numbers.
  struct Declared {
    std::span<Variable *const> variables;
    std::span<Function *const> functions;
  };

  BodyReader(Input &in, TypeReader &types, Declared declared, Detail detail, Arena &scratch)
      : in_(in), types_(types), declared_(declared), detail_(detail),
        builder_(*declared.functions.front()), values_(scratch, kUsualValues), blocks_(scratch),
        phis_(scratch), sources_(scratch) {}

  void read(Function &function);

private:
  static constexpr uint32_t kUsualValues = 256;
  struct Shape {
    unsigned bitSize, numComponents;
  };

  void startBlock(CfList &list);
  void openConstruct(Tag tag);
  void readPhiSources();

  void readPosition();
  Shape shape();
  Shape resultShape();
  Instr *valueAt(uint64_t distance);
  Instr *source() { return valueAt(in_.number()); }
  std::span<Instr *const> sources(size_t count);
  DerefInstr *parent();

  Instr *instruction(Tag tag);
  Instr *alu();
  Instr *constant();
  Instr *phi();
  Instr *deref();
  Instr *intrinsic(Tag tag);
  Instr *tex();
  Instr *call(Tag tag);

  Input &in_;
  TypeReader &types_;
  Declared declared_;
  Detail detail_;
  Builder builder_;
  ArenaVector<Instr *> values_;
  ArenaVector<Block *> blocks_;
  ArenaVector<PhiInstr *> phis_;
  size_t numPhiSources_ = 0;
  ArenaVector<Instr *> sources_;
};

} // namespace spirnir::binary
