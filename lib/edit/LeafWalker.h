// Takes an initializer or a copy apart into the vectors and opaque objects in it.
#pragma once

#include "spirnir/Builder.h"
#include "support/Scratch.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir {

/// A place, and what it is to get: the contents of another place, or else a constant.
struct Assignment {
  DerefInstr *to = nullptr;
  DerefInstr *from = nullptr;
  const Constant *constant = nullptr;
  Flags<Access> toAccess;
  Flags<Access> fromAccess;
};

/// One walker serves a whole pass, whose work it holds to Limits::aggregateElements.
class LeafWalker {
public:
  /// A copied or zeroed array with more leaves than this is walked by a loop in the shader.
  static constexpr uint32_t kMaxUnrolledLeaves = 1024;

  LeafWalker(const Limits &limits, Arena &scratch)
      : limit_(limits.aggregateElements), scratch_(scratch) {}

  /// Builds the derefs of each leaf at the cursor, and has `visit` build the assignment.
  void walk(Builder &builder, const Assignment &whole,
            llvm::function_ref<void(const Assignment &)> visit);
  /// Checks the other limits, once the pass is done with a shader that it changed.
  void finish(const Shader &shader) const;

private:
  struct Level {
    Assignment aggregate;
    PhiInstr *counter = nullptr; ///< Of the loop over its elements, if it has one.
  };

  Assignment childOf(Builder &builder, const Level &level, uint32_t child);

  uint32_t limit_;
  uint64_t steps_ = 0;
  Arena &scratch_;
};

} // namespace spirnir
