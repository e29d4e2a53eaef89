// What the command line asks to be told about a run on the interpreter.
#pragma once

#include "interpret/Lanes.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace spirnir::interpret {
class Wave;
} // namespace spirnir::interpret

namespace spirnir::runner {

/// Which invocations are of interest. What is left out matches any.
struct Focus {
  std::optional<uint32_t> invocation;
  std::optional<std::array<uint32_t, 3>> workgroup;
  std::optional<std::array<uint32_t, 2>> pixel;

  /// Of the active ones. A batch's helpers, which stand for no pixel, are never among them.
  interpret::LaneMask lanesOf(interpret::Wave &wave) const;
};

struct InspectOptions {
  bool check = false, trace = false, stopAtNan = false;
  Focus focus;

  bool isUsed() const {
    return check || trace || stopAtNan || focus.invocation || focus.workgroup || focus.pixel;
  }
};

/// From the command line.
llvm::Expected<InspectOptions> inspectOptions();

} // namespace spirnir::runner
