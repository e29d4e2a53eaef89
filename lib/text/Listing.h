// A shader's text together with where its lines came from, for views that add to the text.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir::text {

/// The line that shows an instruction, or that opens a block, an if, a loop or a function.
struct Mark {
  size_t begin; ///< Where the line starts in the text.
  const Instr *instr = nullptr;
  const CfNode *node = nullptr;
  const Function *function = nullptr;

  /// Of the SPIR-V instruction behind the line, or 0.
  uint32_t wordOffset() const {
    if (const auto *construct = dyn_cast<Construct>(node))
      return construct->wordOffset();
    return instr ? instr->wordOffset() : 0;
  }
};

struct Listing {
  std::string text;
  std::vector<Mark> marks; ///< In the order of the text.
};

/// The text is that of printText().
Listing list(const Shader &shader);
Listing list(std::span<const ShaderPtr> shaders);

} // namespace spirnir::text
