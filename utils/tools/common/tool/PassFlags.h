/// --passes, -O, --target and the lowering options. A tool gains them by having a `PassFlags`.
#pragma once

#include "tool/Shaders.h"

#include "llvm/Support/CommandLine.h"

namespace spirnir::tool {

/// A file that is no target is bad usage.
llvm::Expected<TargetPtr> readTarget(llvm::StringRef path);

class PassFlags {
public:
  PassFlags();

  /// Fails as bad usage at an unknown name, or at options that contradict each other.
  llvm::Expected<PassPlan> get() const;

private:
  enum Memory : uint8_t { Ubo, Ssbo, PushConst, Shared, Scratch };
  static llvm::cl::ValuesClass memories();

  llvm::cl::list<std::string> names_;
  llvm::cl::opt<bool> optimize_, printChanged_;
  llvm::cl::opt<std::string> target_;
  // LLVM's accessors of these are not const.
  mutable llvm::cl::bits<Memory> global_, deref_, robust_;
};

} // namespace spirnir::tool
