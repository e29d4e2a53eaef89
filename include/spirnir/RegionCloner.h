// Copies a stretch of a function to another place in it, as unrolling and peeling do.
#pragma once

#include "spirnir/Builder.h"

namespace spirnir {

/// Like the builder, it leaves by the exception that runGuarded() catches when memory runs out.
/// Function::renumber() spoils it.
class SPIRNIR_API RegionCloner {
public:
  explicit RegionCloner(Function &function);
  RegionCloner(const RegionCloner &) = delete;
  RegionCloner &operator=(const RegionCloner &) = delete;
  ~RegionCloner();

  /// Copies the blocks from `first` to `last`, which lie in one list, and the ifs and loops between
  /// them. The copy goes to the builder's cursor, which is not before a phi, and which ends up
  /// after it. It uses copyOf() each value that the original uses, which has to dominate the
  /// cursor.
  ///
  /// The phis of `first` are not copied: map() says what stands for them. `last` does not end in a
  /// jump, and every break and continue in the region belongs to a loop in it.
  void clone(Builder &builder, const Block *first, const Block *last);

  /// Has later copies use another value in place of one from outside their region.
  void map(const Instr *original, Instr *replacement);
  /// The latest copy or replacement; the value itself if it has none.
  Instr *copyOf(const Instr *original) const;
  /// Drops all copies and replacements, before work on another region.
  void forget();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace spirnir
