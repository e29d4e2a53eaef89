// Reads JSON that cannot be trusted.
#pragma once

#include "llvm/Support/JSON.h"

namespace spirnir {

/// Is shown the text from each place outside a string, and gives what is wrong there, or null.
using SlipFinder = const char *(*)(llvm::StringRef rest);

/// Fails at invalid JSON, at a key that an object has twice, and at nesting deeper than 64.
llvm::json::Value parseJson(llvm::StringRef text, SlipFinder findSlip = nullptr);

} // namespace spirnir
