// Parses the instructions of one function, and keeps what the names of its values and blocks mean.
// It checks only what the builder relies on; every other rule is left to the verifier.
#pragma once

#include "spirnir/Builder.h"
#include "text/Declarations.h"

namespace spirnir::text {

class InstrParser {
public:
  InstrParser(Scanner &in, Declarations &declarations, Function &function)
      : in_(in), declarations_(declarations), builder_(function) {}

  /// Appends the next instruction to the block.
  void instruction(Block *block);
  /// "%name", and perhaps the repetition of a constant.
  Instr *source();
  void defineLabel(Block *block);
  void declareLocal() { declarations_.declareVariable(&builder_.function(), locals_); }
  /// Once every value and label is known. It moves the scanner.
  void resolvePhis();

private:
  Instr *value();
  DerefInstr *parentDeref();
  void checkEcho(const Instr *value, Swizzle swizzle, unsigned count);
  AluSrc aluSource();
  /// It holds until the next call.
  std::span<Instr *const> sourceList();
  /// The list after the operands: these fields, and the flags. Most instructions have none, so the
  /// fields are made only if need be.
  template <class MakeFields> void fieldsAndFlags(MakeFields makeFields) {
    if (in_.accept('('))
      in_.fieldsUntil(')', makeFields().add({Field(flags_)}));
  }
  Shape requiredShape() const;

  Instr *operation();
  Instr *alu(AluOp op);
  Instr *deref(DerefKind kind);
  Instr *arrayDeref(DerefKind kind);
  Instr *intrinsic();
  Instr *driverOp();
  Instr *tex(TexOp op);
  Instr *constant();
  Instr *phi();
  Instr *call(bool isClosure);

  Scanner &in_;
  Declarations &declarations_;
  Builder builder_;
  Arena &scratch_ = declarations_.scratch;
  SymbolTable<Variable> locals_{"variable", scratch_};
  NameTable<Instr *> values_{scratch_};
  NameTable<Block *> labels_{scratch_};
  struct OpenPhi {
    PhiInstr *instr;
    Position sources;
  };
  ArenaVector<OpenPhi> phis_{scratch_};

  // Of the current instruction.
  Position opAt_ = 0;
  Shape shape_; ///< Zero when it is left to be inferred.
  Flags<InstrFlag> flags_;
  ArenaVector<Instr *> sources_{scratch_};
  ArenaVector<TexSource> texSources_{scratch_};
  ArenaVector<uint64_t> components_{scratch_};
};

} // namespace spirnir::text
