// Lays a kernel's arguments out as its push constants.
#pragma once

#include "interpret/Memory.h"

namespace spirnir::interpret {

struct BoundArguments {
  Pointer start = 0;
  /// What the pointers to local memory need, after the kernel's own shared memory.
  uint64_t localBytes = 0;
};

/// Fails unless the launch has an argument of the right kind and size for each parameter.
BoundArguments bindArguments(const Shader &kernel, const KernelLaunch &launch, Memory &memory);

} // namespace spirnir::interpret
