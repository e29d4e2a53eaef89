// Hands each type, constant and global variable of the module to whoever keeps its kind.
#pragma once

#include "translate/Constants.h"

namespace spirnir::translator {

void readDeclarations(Context &ctx, Constants &constants);

} // namespace spirnir::translator
