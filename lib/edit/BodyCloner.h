// Copies the body of a function, for inlining and for cloning a shader.
#pragma once

#include "spirnir/Builder.h"
#include "support/Scratch.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir {

class BodyCloner {
public:
  /// What the copy refers to in place of the original's variables, functions and types. Whatever is
  /// null or left out stays the same.
  struct Substitutes {
    std::span<Variable *> variables; ///< By index, as are the functions.
    std::span<Function *> functions;
    llvm::function_ref<const Type *(const Type *)> type;
  };

  BodyCloner(Substitutes substitutes, Arena &scratch)
      : substitutes_(substitutes), scratch_(scratch) {}

  /// Fills an empty list with nodes that belong to the function `to`.
  void clone(const Function &from, Function &to, CfList &list);
  /// In the last clone.
  Instr *copyOf(const Instr *original) const { return instrs_[original->index()]; }

private:
  Block *copyOf(const Block *original) const { return blocks_[original->index()]; }
  CfList &listFor(const Block *original, CfList &top) const;
  Construct *cloneConstruct(const Construct *original, Function &to) const;
  Instr *cloneInstr(Builder &builder, const Instr *original) const;
  Instr *cloneDeref(Builder &builder, const DerefInstr *original) const;

  Substitutes substitutes_;
  Arena &scratch_;
  std::span<Instr *> instrs_;
  std::span<Block *> blocks_;
};

/// Gives `to` all that `from` has, but for its name, type, mode and initializer.
void copyQualifiers(const Variable &from, Variable &to);

} // namespace spirnir
