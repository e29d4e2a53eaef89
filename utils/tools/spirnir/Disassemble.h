/// A module's assembly text and source lines, for the views that show them beside the IR.
#pragma once

#include "report/ModuleText.h"
#include "translate/scan/Module.h"

namespace spirnir::tool {

/// Through SPIRV-Tools. An instruction that is newer than the installed version is shown as its
/// name and its words.
report::ModuleText disassemble(const translator::Module &module);

} // namespace spirnir::tool
