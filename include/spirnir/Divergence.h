// Which values can differ between the active invocations of a subgroup.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// A snapshot of one function. Nodes made after it count as divergent, and Function::renumber()
/// spoils it.
class SPIRNIR_API Divergence {
public:
  /// Empty after an error.
  static std::optional<Divergence> analyze(const Function &function, Diagnostics &diagnostics);

  /// Where the value is defined.
  bool isDivergent(const Instr &value) const;
  /// Where it is used. A uniform value diverges outside a loop that invocations leave in
  /// different iterations.
  bool isDivergent(const Use &use) const;
  /// Whether invocations can take different branches of an if, or leave a loop separately.
  bool isDivergent(const Construct &construct) const;

private:
  friend class DivergenceAnalysis;
  struct BlockFacts {
    uint32_t position = 0;        ///< In program order.
    uint32_t uniformUpTo = kNone; ///< The last position at which its uniform values are uniform.
    bool afterDivergence = false; ///< Of the construct before it.
  };
  std::vector<bool> values_;
  std::vector<BlockFacts> blocks_;
};

} // namespace spirnir
