/// What the spirnir tool does with one file. Nothing here is global, so files may go in parallel.
#pragma once

#include "spirnir/Translate.h"
#include "tool/Shaders.h"

namespace spirnir::tool {

struct Job {
  /// Every entry point that matches the name and the stage, where given, is translated.
  Options options;
  std::optional<Environment> environment;
  PassPlan passes;
  bool validate = false;
};

/// The job that the command line asks for.
llvm::Expected<Job> jobFromFlags();

struct Translation {
  std::vector<ShaderPtr> shaders; ///< Verified, and in module order.
  Diagnostics warnings;
};

/// Is shown each shader before its passes, and gives whoever is to watch them, or null.
using Watcher = llvm::function_ref<PassObserver *(const Shader &)>;

/// Takes a binary module. Warnings also go to `log`, under `path`.
llvm::Expected<Translation> runJob(const Job &job, llvm::StringRef module, llvm::StringRef path,
                                   llvm::raw_ostream &log, Watcher watcher = nullptr);

} // namespace spirnir::tool
