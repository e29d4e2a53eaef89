#pragma once

#include "translate/Context.h"

namespace spirnir::translator {

/// The types, constants and global variables. A function must follow them.
void readDeclarations(Context &ctx);

} // namespace spirnir::translator
