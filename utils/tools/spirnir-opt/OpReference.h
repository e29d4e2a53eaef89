/// The reference page of the ops, made from their tables.
#pragma once

#include <string>

namespace spirnir::tool {

/// As Markdown. docs/ops.md is a copy.
std::string opReference();

} // namespace spirnir::tool
