/// A hidden file that is to be renamed once it is whole, and that an interrupted tool removes.
///
/// LLVM's own list of files to remove never shrinks, and lets other threads add to it while the
/// process dies, so it does not suit a batch.
#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/ilist_node.h"

#include <system_error>

namespace spirnir::tool {

class TemporaryFile : public llvm::ilist_node<TemporaryFile> {
public:
  /// Makes it in the folder of `target`, unless `error` gets the reason.
  TemporaryFile(llvm::StringRef target, std::error_code &error);
  TemporaryFile(const TemporaryFile &) = delete;
  /// Removes it, if it still has its name.
  ~TemporaryFile();

  llvm::StringRef path() const { return path_; }
  /// Open for writing; the caller closes it.
  int descriptor() const { return descriptor_; }

  /// For a tool, and not for a library in someone else's process: has the signals that ask the
  /// process to end call `removeAll` first.
  static void removeAllOnSignal();
  /// The process must end after this: a thread that makes another file waits for ever.
  static void removeAll();

private:
  llvm::SmallString<128> path_; ///< A zero byte follows it.
  int descriptor_ = -1;
};

} // namespace spirnir::tool
