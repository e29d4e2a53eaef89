// Decides which variables lower_explicit_io lowers, and where in their memory they lie.
#pragma once

#include "ir/MemoryLayout.h"
#include "passes/lower/Address.h"

#include <array>

namespace spirnir {

class MemoryPlan {
public:
  /// Needs a shader whose copies and initializers have been lowered. Fails on unsuitable options.
  MemoryPlan(Shader &shader, const LoweringOptions &options, MemoryLayout &layout, Arena &scratch);

  /// Null when the mode keeps its derefs.
  const Memory *memory(Mode mode) const;
  /// Whether a chain that starts at this variable or cast is lowered. Opaque objects have no bytes,
  /// so a local or private variable that holds one keeps its derefs.
  bool lowers(const DerefInstr *root) const;
  uint32_t offset(const Variable *variable) const { return offsets_[variable->index()]; }

  /// Once their derefs are gone, puts decl_shared, decl_scratch and the constant data in place of
  /// the variables. Returns whether there were any.
  bool declare();

private:
  void keepIfPointersMix(const Function &function);
  void placeVariables();
  IntrinsicInstr *findDeclaration(Intrinsic op) const;

  Shader &shader_;
  MemoryLayout &layout_;
  Arena &scratch_;
  std::array<Memory, std::size(EnumNames<Mode>::all)> memories_;
  std::span<uint32_t> offsets_;
  const Variable *earlierConstants_ = nullptr; ///< What loads that are already lowered read.
  bool hasConstants_ = false;
};

} // namespace spirnir
