/// The option --limit=NAME=VALUE, which a tool gains by calling `limitsFromFlags`.
#pragma once

#include "spirnir/Diagnostic.h"

#include "llvm/Support/Error.h"

namespace spirnir::tool {

llvm::Expected<Limits> limitsFromFlags();

} // namespace spirnir::tool
