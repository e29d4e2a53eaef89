/// Pass 1 of the translator on its own.
#pragma once

#include "tool/Tool.h"
#include "translate/scan/Module.h"

namespace spirnir::tool {

/// Scans a binary module and hands the result to `use`, which may fail() as the library does.
llvm::Error withScan(llvm::StringRef bytes, llvm::StringRef path, const Limits &limits,
                     llvm::function_ref<void(const translator::Module &)> use);

/// The entry points, functions and blocks, with their offsets, merges, terminators and calls.
std::string printScan(const translator::Module &module);

} // namespace spirnir::tool
