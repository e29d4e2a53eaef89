/// What the user tells the layer, and how it answers. docs/layer.md describes the variables.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace spirnir::layer {

/// Writes one line to standard error.
void log(const llvm::Twine &message);

struct Settings {
  std::string passes;
  std::string dumpFolder;
  bool failOnError = false;
  /// Nothing is translated, and each call reaches the driver as the application made it.
  bool captureOnly = false;
  bool links = false;

  /// Reads the SPIRNIR_LAYER_* variables, and makes the dump folder.
  static llvm::Expected<Settings> fromEnvironment();

  /// Writes a file of the dump, if there is one.
  void dump(const llvm::Twine &name, llvm::StringRef bytes) const;
};

} // namespace spirnir::layer
