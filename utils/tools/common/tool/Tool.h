/// What the command-line tools share: start-up, exit statuses and how a failure is told.
///
/// A step that can fail returns an `llvm::Error` made by `fail`, which carries the exit status up
/// to `report`.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm::cl {
class OptionCategory;
} // namespace llvm::cl

namespace spirnir::tool {

/// Ordered by gravity: a tool that handles several files exits with the highest.
enum class Status {
  Success = 0,
  /// The input is invalid or unsupported.
  Refused = 1,
  /// Bad usage, or a file that cannot be read or written.
  Usage = 2,
  /// A fault of ours, such as IR that does not verify.
  Fault = 3,
};

/// A failure that prints as "`where`: error: `message`". `where` is usually a path; an empty one
/// stands for the tool. The lines of `notes` follow it.
llvm::Error fail(Status status, const llvm::Twine &where, const llvm::Twine &message,
                 llvm::ArrayRef<std::string> notes = {});

/// Prints `error`, if it is one, and returns its status.
Status report(llvm::Error error, llvm::raw_ostream &os = llvm::errs());

/// The message of the first error in what `report` printed, without its place.
std::string gistOf(llvm::StringRef reported);

/// `text` with everything that could command a terminal, line breaks included, as \xNN.
std::string printable(llvm::StringRef text);

/// Options in this category are the ones that --help lists.
llvm::cl::OptionCategory &optionCategory();

/// For an option of ours whose name LLVM Support uses too: removes that one, and returns the name.
llvm::StringRef takeOptionName(llvm::StringRef name);

/// A tool's `main`: parses the command line, handles --help and --version, and calls `body`.
int runTool(int argc, char **argv, llvm::StringRef overview, llvm::function_ref<Status()> body);

} // namespace spirnir::tool
