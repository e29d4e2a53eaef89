// One file's run: what the command line asks, the test, and where to write. Runs share nothing that
// changes, so several go on at once.
#pragma once

#include "inspect/Options.h"
#include "script/Test.h"
#include "tool/Shaders.h"

namespace spirnir::runner {

namespace device {
class Gpu;
} // namespace device

struct Settings {
  tool::PassPlan passes;
  Limits limits;
  std::string module;        ///< In place of a case's.
  uint32_t spirvVersion = 0; ///< Of the shaders in a script that do not say.
  bool link = false, quiet = false;
  InspectOptions inspect;
  std::string image;
  uint64_t maxSteps = 0;
  uint8_t undefinedByte = 0;
  const device::Gpu *gpu = nullptr; ///< Null for the interpreter.
  bool original = false;
  std::optional<Environment> environment;
};

struct Session {
  const Settings &settings;
  std::string path;
  Test test;
  llvm::raw_ostream &out, &log;

  /// The file, and the line unless it is 0.
  std::string place(uint32_t line) const;
  /// Runs work that may fail(). Its error is at the given line, unless it has its own.
  llvm::Error attempt(uint32_t line, llvm::function_ref<void()> work) const;
};

/// A path that a test gives is relative to the test, and may have Windows' separators.
std::string pathFrom(llvm::StringRef test, llvm::StringRef path);

/// Reads a case or a script, runs it, and holds the results against its expectations.
llvm::Error runFile(const Settings &settings, llvm::StringRef path, llvm::raw_ostream &out,
                    llvm::raw_ostream &log);

} // namespace spirnir::runner
