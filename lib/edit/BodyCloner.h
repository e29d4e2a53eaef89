// Copies code: the body of a function for inlining and for cloning a shader, or a region of one for
// unrolling. One cloner serves any number of copies, each in time linear in what it copies.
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
    /// Is asked about each ALU op and deref. A value that it gives spares the copy.
    llvm::function_ref<Instr *(const Instr &)> value;
  };

  BodyCloner(Substitutes substitutes, Arena &scratch)
      : substitutes_(substitutes), scratch_(scratch) {}

  /// Appends a copy of the whole body to a list, as nodes that belong to the function `to`.
  void clone(const Function &from, Function &to, CfList &list);

  /// Appends a copy of the nodes from `first` to `last`, which lie in one list of the function, to
  /// a list outside the region. Jumps are copied as they are, and the phis that they lead to
  /// outside are left alone. The phis of `first` are not copied: map() says what stands for them.
  void cloneRegion(const Block *first, const Block *last, Function &function, CfList &list);
  /// Has later copies use another value in place of one from outside their region.
  void map(const Instr *original, Instr *replacement) {
    growTable(instrs_, original->index() + size_t{1}, scratch_);
    instrs_[original->index()] = {replacement, epoch_};
  }
  /// Drops what map() and earlier copies noted, in constant time.
  void forget() { ++epoch_; }

  /// The latest copy or replacement; the value itself if it has none.
  Instr *copyOf(const Instr *original) const {
    uint32_t index = original->index();
    return index < instrs_.size() && instrs_[index].epoch == epoch_ ? instrs_[index].copy
                                                                    : const_cast<Instr *>(original);
  }
  /// Of a block of the latest copy.
  Block *copyOf(const Block *original) const { return blocks_[original->index()]; }

private:
  struct Copy {
    Instr *copy = nullptr;
    uint32_t epoch = 0;
  };

  void cloneNodes(const Block *first, const Block *last, Function &to, CfList &list);
  void clonePhiSources(const Block *block) const;
  CfList &listFor(const Block *original) const;
  Construct *cloneConstruct(const Construct *original, Function &to) const;
  Instr *cloneInstr(Builder &builder, const Instr *original) const;
  Instr *cloneDeref(Builder &builder, const DerefInstr *original) const;

  Substitutes substitutes_;
  Arena &scratch_;
  std::span<Copy> instrs_;
  std::span<Block *> blocks_;
  uint32_t epoch_ = 1;
};

/// Gives `to` all that `from` has, but for its name, type, mode and initializer.
void copyQualifiers(const Variable &from, Variable &to);

} // namespace spirnir
