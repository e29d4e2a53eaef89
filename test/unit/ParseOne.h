#pragma once

#include "spirnir/Text.h"

#include <stdexcept>

namespace spirnir {

/// Text that does not parse fails the test, with the parser's message.
inline ShaderPtr parseOne(std::string_view text) {
  Diagnostics diagnostics;
  std::vector<ShaderPtr> shaders = parseText(text, diagnostics);
  if (shaders.empty())
    throw std::invalid_argument(diagnostics.back().message);
  return std::move(shaders.front());
}

} // namespace spirnir
