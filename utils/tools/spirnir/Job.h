/// What the spirnir tool does with one file. Nothing here is global, so files may go in parallel.
#pragma once

#include "spirnir/Translate.h"

#include "llvm/Support/Error.h"

namespace spirnir::tool {

struct Job {
  /// Every entry point that matches the name and the stage, where given, is translated.
  Options options;
  std::string passes;
  bool validate = false;
};

/// The job that the command line asks for.
llvm::Expected<Job> jobFromFlags();

/// The verified shaders of a binary module, in module order. Warnings go to `log`, under `path`.
llvm::Expected<std::vector<ShaderPtr>> runJob(const Job &job, llvm::StringRef module,
                                              llvm::StringRef path, llvm::raw_ostream &log);

} // namespace spirnir::tool
