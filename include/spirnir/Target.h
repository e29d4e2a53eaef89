// A description of hardware: the ALU ops that it has at each bit size, and a few limits and
// choices. docs/targets.md lists the keys. Once made, a target may be shared by any number of
// threads.
#pragma once

#include "spirnir/Diagnostic.h"
#include "spirnir/Ops.h"

#include <memory>

namespace spirnir {

class Target;

struct TargetDeleter {
  SPIRNIR_API void operator()(Target *target) const;
};
using TargetPtr = std::unique_ptr<Target, TargetDeleter>;

/// From the text of a target file. Null after an error.
SPIRNIR_API TargetPtr parseTarget(std::string_view json, Diagnostics &diagnostics);

/// With every option at its default, and only the ops that move bits. Null after an error.
SPIRNIR_API TargetPtr createTarget(Diagnostics &diagnostics);

/// An op counts under the widest of its result and sources. False if it never has that size.
SPIRNIR_API bool addTargetOp(Target &target, AluOp op, unsigned bitSize, Diagnostics &diagnostics);
SPIRNIR_API bool targetHasOp(const Target &target, AluOp op, unsigned bitSize);

/// The key is as in a file, with a dot after its group. True is 1, and a list of sizes is their
/// sum. False if there is no such key, or it takes no such value.
SPIRNIR_API bool setTargetOption(Target &target, std::string_view key, uint32_t value,
                                 Diagnostics &diagnostics);

} // namespace spirnir
