// The readers of tests. docs/running.md describes case files, and docs/scripts.md the two kinds of
// script. Any text is safe to read. Everything here may fail(), with the line where there is one.
#pragma once

#include "script/Test.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace spirnir::runner {

/// Gives the contents of a file that a script names. Text comes as the script itself does.
using FileReader = llvm::function_ref<std::string(llvm::StringRef path, bool isText)>;

/// Tells the kind from the text, which is UTF-8 with "\n" line ends.
Test readTest(llvm::StringRef text, const Limits &limits, FileReader readFile);

/// "spv1.3" or "vulkan1.1", as the version in a module's header.
std::optional<uint32_t> parseTargetEnvironment(llvm::StringRef name);

// The steps of readTest().
void readCase(llvm::StringRef text, Test &test);
void readAmberScript(llvm::StringRef text, Test &test, FileReader readFile);
void readVkScript(llvm::StringRef text, Test &test);
/// Sizes the images that take their size from a use, then checks all that an engine trusts.
void validateScript(Test &test);

} // namespace spirnir::runner
