/// A module's assembly text and source lines, for the views that show them beside the IR.
#pragma once

#include "report/ModuleText.h"
#include "spirnir/Diagnostic.h"

#include "llvm/ADT/StringRef.h"

namespace spirnir::tool {

/// Takes any bytes, and gives the instructions up to the first that is not framed as one. It works
/// through SPIRV-Tools, and shows what is newer than the installed version as a name and words.
report::ModuleText disassemble(llvm::StringRef module, const Limits &limits);

} // namespace spirnir::tool
