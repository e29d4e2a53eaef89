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
  std::vector<Instr *> sourceList();
  /// The list after the operands: these fields, and the flags.
  void fieldsAndFlags(Fields fields);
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
  SymbolTable<Variable> locals_{"variable"};
  std::unordered_map<std::string_view, Instr *> values_;
  std::unordered_map<std::string_view, Block *> labels_;
  /// With where its list of sources is.
  std::vector<std::pair<PhiInstr *, Position>> phis_;

  // Of the current instruction.
  Position opAt_ = 0;
  Shape shape_; ///< Zero when it is left to be inferred.
  Flags<InstrFlag> flags_;
};

} // namespace spirnir::text
