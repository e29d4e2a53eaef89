// The limits by the names that errors, the tools and the C API know them by.
#pragma once

#include "spirnir/Diagnostic.h"

#include <utility>

namespace spirnir {

/// Calls `visit(name, field)` for each limit.
template <class Visit> void forEachLimit(Limits &limits, Visit visit) {
  visit("module-bytes", limits.moduleBytes);
  visit("id-bound", limits.idBound);
  visit("type-nesting", limits.typeNesting);
  visit("control-flow-nesting", limits.controlFlowNesting);
  visit("aggregate-elements", limits.aggregateElements);
  visit("instructions", limits.instructions);
  visit("memory-bytes", limits.memoryBytes);
}

/// False for an unknown name, or a value that the limit cannot hold.
inline bool setLimit(Limits &limits, std::string_view name, uint64_t value) {
  bool done = false;
  forEachLimit(limits, [&]<class Field>(std::string_view candidate, Field &field) {
    if (candidate == name && std::in_range<Field>(value)) {
      field = static_cast<Field>(value);
      done = true;
    }
  });
  return done;
}

} // namespace spirnir
