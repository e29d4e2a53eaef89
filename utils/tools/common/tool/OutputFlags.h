/// The options -o and --color. A tool gains them by having an `OutputFlags`.
#pragma once

#include "tool/Render.h"

#include "llvm/Support/CommandLine.h"

namespace spirnir::tool {

class OutputFlags {
public:
  OutputFlags();

  /// "-" unless -o is given.
  const std::string &path() const { return path_; }
  bool isGiven() const { return path_.getNumOccurrences(); }

  /// `writeFile` for what was rendered. A terminal is spared binaries, and gets IR text in colour
  /// unless NO_COLOR is set.
  llvm::Error write(Format format, llvm::StringRef contents) const;

private:
  enum class When : uint8_t { Auto, Always, Never };
  bool wantsColor(bool isTerminal) const;

  llvm::cl::opt<std::string> path_;
  llvm::cl::opt<When> color_;
};

} // namespace spirnir::tool
