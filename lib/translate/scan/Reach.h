// What one entry point of many can need of the module's declarations, so that translating them all
// takes time in proportion to what each reaches. Operands are not told apart: any word that could
// be the ID of a declaration is taken as one, and at worst a few too many are read.
#pragma once

#include "translate/scan/Module.h"

namespace spirnir::translator {

/// Offsets, in the module's order.
struct Subset {
  std::span<const uint32_t> declarations;
  std::span<const uint32_t> executionModes;
};

class Reach {
public:
  Reach(const Module &module, Arena &scratch);

  /// It is valid until the next call.
  Subset of(const EntryPointInfo &entry);

private:
  bool concernsEveryEntryPoint(Instruction inst) const;
  void add(uint32_t id);
  void addOperands(Instruction inst);
  void follow(Instruction inst);

  const Module &module_;
  IdTable<uint32_t> lastReachedBy_;
  uint32_t numAsked_ = 0;
  ArenaVector<uint32_t> always_;
  std::span<uint32_t> modesByFunction_;
  ArenaVector<uint32_t> work_, declarations_;
};

} // namespace spirnir::translator
