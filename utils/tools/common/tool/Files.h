/// Reading and writing whole files. The path "-" is standard input or output.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace spirnir::tool {

/// What to call an input in a message.
llvm::StringRef displayName(llvm::StringRef path);

llvm::Expected<std::string> readFile(llvm::StringRef path);

/// `bytes` as UTF-8 with no byte-order mark and with "\n" line ends. UTF-16 needs its mark, which
/// Windows writes.
std::string decodeText(std::string bytes);

/// `readFile`, then `decodeText`.
llvm::Expected<std::string> readText(llvm::StringRef path);

/// Replaces the file in one step, so that a failure leaves the old one as it was. Devices and
/// pipes are written in place.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents);

/// The same, for contents that come bit by bit. `produce` is not called if the file cannot be made.
using Producer = llvm::function_ref<void(llvm::raw_ostream &)>;
llvm::Error writeFile(llvm::StringRef path, Producer produce);

} // namespace spirnir::tool
