/// spirnir --diff: which shader of one input is which of the other, and what changed in each.
#pragma once

#include "Job.h"

namespace spirnir::tool {

/// Each input is a module, IR, a pipeline record, or a folder of those. Empty if they are the same.
llvm::Expected<std::string> compare(const Job &job, llvm::StringRef before, llvm::StringRef after);

} // namespace spirnir::tool
