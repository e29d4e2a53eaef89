// Which intrinsic reads each system value.
#pragma once

#include "spirnir/Ops.h"

#include <algorithm>

namespace spirnir {

struct SystemValue {
  Intrinsic op;
  BuiltIn builtIn;
  Scope sharedBy; ///< The invocations that all see one value.
};

inline constexpr SystemValue kSystemValues[] = {
#define SPIRNIR_INTRINSIC(...)
#define SPIRNIR_SYSTEM_VALUE(id, builtIn, srcs, properties, scope)                                 \
  {Intrinsic::id, BuiltIn::builtIn, Scope::scope},
#include "spirnir/Intrinsics.def"
};

/// Null when the intrinsic reads none. Those that do are neighbours in the table.
inline const SystemValue *findSystemValue(Intrinsic op) {
  size_t row = static_cast<size_t>(op) - static_cast<size_t>(kSystemValues[0].op);
  return row < std::size(kSystemValues) ? &kSystemValues[row] : nullptr;
}
static_assert(static_cast<size_t>(std::end(kSystemValues)[-1].op) -
                  static_cast<size_t>(kSystemValues[0].op) ==
              std::size(kSystemValues) - 1);

/// Null when the built-in is no system value.
inline const SystemValue *findSystemValue(BuiltIn builtIn) {
  const SystemValue *row = std::ranges::find(kSystemValues, builtIn, &SystemValue::builtIn);
  return row == std::end(kSystemValues) ? nullptr : row;
}

} // namespace spirnir
