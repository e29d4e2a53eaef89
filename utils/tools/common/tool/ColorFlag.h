/// The option --color, which a tool gains by calling `writeIr`.
#pragma once

#include "llvm/Support/Error.h"

namespace spirnir::tool {

/// `writeFile` for IR text. Unless --color says otherwise, a terminal gets it in colour, if the
/// variable NO_COLOR is unset or empty.
llvm::Error writeIr(llvm::StringRef path, llvm::StringRef text);

} // namespace spirnir::tool
