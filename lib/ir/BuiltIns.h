// Which stages have each built-in and execution mode, and how a built-in is stored.
#pragma once

#include "spirnir/Variable.h"

namespace spirnir {

/// The mode of a built-in that a stage reads or writes; empty when the stage cannot.
std::optional<Mode> builtInMode(BuiltIn builtIn, Stage stage, bool output);

/// As Variable::slot().
Slot slotOf(const InterfaceInfo &io, Mode mode, Stage stage);

bool hasExecutionMode(Stage stage, ExecutionMode mode);

inline bool isInterfaceMode(Mode mode) {
  return mode == Mode::ShaderIn || mode == Mode::ShaderOut || mode == Mode::SystemValue;
}

} // namespace spirnir
