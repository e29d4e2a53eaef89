#pragma once

#include <cstddef>

namespace spirnir::bench {

struct Allocations {
  size_t count = 0;
  size_t bytes = 0;
};

/// What this thread has asked of malloc and operator new so far.
Allocations allocationsSoFar();

} // namespace spirnir::bench
