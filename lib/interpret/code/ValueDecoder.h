// Gives values their rows, and instructions their steps. Control flow is in Decode.cpp.
#pragma once

#include "interpret/Machine.h"

#include <llvm/ADT/DenseMap.h>

namespace spirnir::interpret {

class ValueDecoder {
public:
  ValueDecoder(Machine &machine, Program &program);

  /// Gives rows to the function's phis, whose sources may come before them.
  void start(const Function &function);
  /// Anything but a phi or a jump. Of a call, only the passing of the arguments.
  void decode(const Instr &instr);
  /// Each of these uses is a phi's source. All the phis take their values at once.
  void followEdge(std::span<const Use *const> incoming);
  Cells cellsOf(const Instr *value, unsigned component = 0) const;

private:
  void decodeAlu(const AluInstr &alu);
  bool decodeKernel(const AluInstr &alu);
  void decodeDeref(const DerefInstr &deref);
  Address addressOf(const DerefInstr &deref);
  void addIndex(Address &address, const DerefInstr &deref, uint64_t stride, uint64_t limit);
  bool decodeIntrinsic(const IntrinsicInstr &instr);
  bool decodeLocalAccess(const IntrinsicInstr &instr);

  Cells newCells(unsigned bitSize);
  uint32_t newValue(unsigned bitSize, unsigned numComponents);
  Row constantRow(Word word);
  Cells constant(uint64_t bits, unsigned bitSize);
  /// The cells that are pushed next are the instruction's.
  void startValue(const Instr &instr) { values_[instr.index()] = program_.cells.size(); }
  void run(const Instr &instr);
  Row compute(Kernel kernel, Row a, Row b, Row c = 0);
  void copy(Cells to, Cells from);

  Machine &machine_;
  Program &program_;
  Program::Routine *routine_ = nullptr;
  uint32_t *values_ = nullptr;
  llvm::DenseMap<uint64_t, Row> constantRows_;
};

} // namespace spirnir::interpret
