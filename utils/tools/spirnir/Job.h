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
  /// The stages of a pipeline often share one list of values, of which each uses some.
  bool allowsUnknownIds = false;

  bool selects(std::string_view entryPoint, Stage stage) const {
    return (!options.entryPoint || entryPoint == options.entryPoint) &&
           (!options.stage || stage == options.stage);
  }
};

/// The job that the command line asks for.
llvm::Expected<Job> jobFromFlags();

/// A file, and what to do with it.
struct Task {
  std::string path;
  Job job;
  /// What a pipeline record said of the stage, if the task comes from one.
  std::string recordedValues;
};

/// One task, or for a pipeline record one for each stage that the job selects.
llvm::Expected<std::vector<Task>> tasksFor(llvm::StringRef path, const Job &job);

struct Translation {
  std::vector<ShaderPtr> shaders; ///< Verified, and in module order.
  Diagnostics diagnostics;
};

/// Is shown each shader before its passes, and gives whoever is to watch them, or null.
using Watcher = llvm::function_ref<PassObserver *(const Shader &)>;

/// Takes a binary module. Warnings also go to `log`, under `path`. After an error, `translation`
/// has the diagnostics but no shaders.
llvm::Error runJob(const Job &job, llvm::StringRef module, llvm::StringRef path,
                   llvm::raw_ostream &log, Translation &translation, Watcher watcher = nullptr);

} // namespace spirnir::tool
