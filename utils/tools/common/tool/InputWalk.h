/// Finds the files of a batch, in an order that depends only on their names. It holds one
/// folder's listing for each level, and never the whole batch.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace spirnir::tool {

struct Input {
  std::string path;      ///< As the user would write it.
  std::string relative;  ///< To the deepest folder that holds all the arguments; unique.
  std::error_code error; ///< Of a folder that could not be listed, or a missing argument.
};

class InputWalk {
public:
  /// The arguments are files of any name, and folders to search for files with one of the suffixes.
  /// The folder `skipped`, which may be empty, is searched only if it is an argument.
  InputWalk(llvm::ArrayRef<std::string> arguments, std::vector<llvm::StringRef> suffixes,
            llvm::StringRef skipped = "");

  std::optional<Input> next();
  /// How many inputs are still to come.
  size_t count() const;

private:
  struct Entry {
    Input input;
    bool isFolder;
  };
  /// False if it cannot be listed, with the reason in the input.
  bool expand(Input &folder);
  bool isWanted(llvm::StringRef name) const;

  std::vector<llvm::StringRef> suffixes_;
  std::vector<Entry> pending_; ///< The last comes next.
  std::string skipped_;
};

} // namespace spirnir::tool
