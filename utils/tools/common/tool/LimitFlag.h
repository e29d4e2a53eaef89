/// The option --limit=NAME=VALUE. A tool gains it by having a `LimitFlag`.
#pragma once

#include "spirnir/Diagnostic.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace spirnir::tool {

class LimitFlag {
public:
  LimitFlag();
  llvm::Expected<Limits> get() const;

private:
  llvm::cl::list<std::string> settings_;
};

} // namespace spirnir::tool
