/// What a batch says on standard error: its progress, each file's messages, and a last summary.
#pragma once

#include "tool/Tool.h"

#include <chrono>
#include <map>

namespace spirnir::tool {

class Summary {
public:
  /// With a total, it keeps a line of progress up to date.
  explicit Summary(std::optional<size_t> total) : total_(total) {}

  /// `messages` is all that there is to say of the file; `error` is the gist of its failure.
  void add(llvm::StringRef path, Status status, llvm::StringRef messages, llvm::StringRef error,
           bool hasWarnings);
  /// Call before anything else is printed.
  void clearProgress() const;
  /// Prints the counts, and the failures by cause with the most common first.
  void finish();

  size_t numFiles() const { return numFiles_; }
  Status status() const { return status_; }

private:
  struct Cause {
    size_t count = 0;
    std::vector<std::string> examples;
  };

  std::optional<size_t> total_;
  std::chrono::steady_clock::time_point nextProgress_;
  size_t numFiles_ = 0, numFailed_ = 0, numWarned_ = 0;
  Status status_ = Status::Success;
  std::map<std::string, Cause> causes_;
};

} // namespace spirnir::tool
