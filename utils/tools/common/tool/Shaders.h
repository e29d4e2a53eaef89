/// The library's results as the tools tell them.
#pragma once

#include "spirnir/Lowering.h"
#include "spirnir/Shader.h"
#include "spirnir/Target.h"
#include "tool/Tool.h"

namespace spirnir {
class PassObserver;
} // namespace spirnir

namespace spirnir::tool {

/// "OpLoad at 0x0000012c (a.frag:12): message", with the offset as `spirv-dis --offsets` shows it.
std::string describe(const Diagnostic &diagnostic);

/// "fragment main".
std::string titleOf(const Shader &shader);

/// Prints the warnings about the file at `path` to `log`, and returns the errors.
llvm::Error tell(const Diagnostics &diagnostics, llvm::StringRef path,
                 llvm::raw_ostream &log = llvm::errs());

/// Runs the verifier on IR that `step` has just made. A broken rule is our fault.
llvm::Error verifyAfter(const llvm::Twine &step, const Shader &shader, llvm::StringRef path);

struct PassPlan {
  std::string names; ///< Of passes and pipelines, with commas between them.
  LoweringOptions lowering;
  std::shared_ptr<const Target> target; ///< Null for none.
  bool printChanged = false;
};

/// Runs the passes on a shader that verifies, then the verifier.
llvm::Error runPassesAndVerify(Shader &shader, const PassPlan &passes, llvm::StringRef path,
                               llvm::raw_ostream &log = llvm::errs(),
                               PassObserver *observer = nullptr);

} // namespace spirnir::tool
