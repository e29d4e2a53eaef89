// Which blocks hold something that all the invocations of a group must reach together: a barrier,
// one of OpenCL's group functions, or a call that leads to either.
#pragma once

#include "translate/scan/Module.h"

namespace spirnir::translator {

/// By index in Module::blocks(), in time linear in the module.
std::span<bool> findCollectiveBlocks(const Module &module, Arena &scratch);

} // namespace spirnir::translator
