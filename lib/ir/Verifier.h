// The verifier, for callers that want to point at the faulty node.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

struct BrokenRule {
  std::string message;
  /// The innermost of these that is known; the others may be null.
  const Function *function = nullptr;
  const Variable *variable = nullptr;
  const CfNode *node = nullptr;
  const Instr *instr = nullptr;
};

/// The first rule that the shader breaks. It may fail() for lack of memory.
std::optional<BrokenRule> findBrokenRule(const Shader &shader);

} // namespace spirnir
