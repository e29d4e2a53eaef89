/// Many files on many threads. Each file is worked on alone, and all that is said or written about
/// the batch as a whole goes out in the order of the files, so the threads leave no trace.
#pragma once

#include "Dump.h"

namespace spirnir::tool {

struct Batch {
  Job job;
  View view;
  std::string outDir;    ///< Empty to write no dumps.
  std::string statsPath; ///< Empty for no statistics.
  unsigned threads = 0;  ///< 0 for one a core.
};

Status runBatch(const Batch &batch, llvm::ArrayRef<std::string> arguments);

} // namespace spirnir::tool
