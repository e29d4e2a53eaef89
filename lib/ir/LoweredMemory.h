// Which memory each lowered load, store and atomic reaches.
#pragma once

#include "spirnir/Ops.h"

namespace spirnir {

/// Empty for any other intrinsic. Scratch memory is function_temp.
inline std::optional<Mode> memoryOf(Intrinsic op) {
  using enum Intrinsic;
  switch (op) {
  case load_ubo: return Mode::Ubo;
  case load_push_constant: return Mode::PushConst;
  case load_scratch:
  case store_scratch: return Mode::FunctionTemp;
  case load_ssbo:
  case store_ssbo:
  case ssbo_atomic:
  case ssbo_atomic_swap:
  case ssbo_atomic_load:
  case ssbo_atomic_store: return Mode::Ssbo;
  case load_shared:
  case store_shared:
  case shared_atomic:
  case shared_atomic_swap:
  case shared_atomic_load:
  case shared_atomic_store: return Mode::Shared;
  case load_global_constant:
  case load_global:
  case store_global:
  case global_atomic:
  case global_atomic_swap:
  case global_atomic_load:
  case global_atomic_store: return Mode::Global;
  default: return std::nullopt;
  }
}

} // namespace spirnir
