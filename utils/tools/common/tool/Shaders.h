/// The library's results as the tools tell them.
#pragma once

#include "spirnir/Shader.h"
#include "tool/Tool.h"

namespace spirnir {
class PassObserver;
} // namespace spirnir

namespace spirnir::tool {

/// Prints the warnings about the file at `path` to `log`, and returns the errors.
llvm::Error tell(const Diagnostics &diagnostics, llvm::StringRef path,
                 llvm::raw_ostream &log = llvm::errs());

/// Runs the verifier on IR that `step` has just made. A broken rule is our fault.
llvm::Error verifyAfter(const llvm::Twine &step, const Shader &shader, llvm::StringRef path);

/// Fails as bad usage unless each name in the list is a pass or a pipeline.
llvm::Error checkPassNames(llvm::StringRef passes);

/// Runs the passes on a shader that verifies, then the verifier.
llvm::Error runPassesAndVerify(Shader &shader, llvm::StringRef passes, llvm::StringRef path,
                               llvm::raw_ostream &log = llvm::errs(),
                               PassObserver *observer = nullptr);

} // namespace spirnir::tool
