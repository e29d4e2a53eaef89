// The time and memory that one run may take.
#pragma once

#include "support/Failure.h"

namespace spirnir::interpret {

class Budget {
public:
  Budget(uint64_t maxSteps, uint64_t maxBytes) : maxSteps_(maxSteps), maxBytes_(maxBytes) {}

  uint64_t steps() const { return steps_; }
  bool allows(uint64_t count) const { return count <= maxSteps_ - steps_; }
  void step(uint64_t count = 1) {
    if (!allows(count))
      fail("the shader has not ended after ", maxSteps_, " steps (max-steps)");
    steps_ += count;
  }
  void forgetSteps() { steps_ = 0; }

  /// Comes before the allocation. Filling memory takes time too.
  void allocate(uint64_t count, uint64_t bytesEach = 1) {
    if (bytesEach && count > (maxBytes_ - bytes_) / bytesEach)
      failLimit("the memory needed to run the shader", "memory-bytes", maxBytes_);
    bytes_ += count * bytesEach;
    step(count * bytesEach / kBytesPerStep);
  }
  void release(uint64_t bytes) { bytes_ -= bytes; }

private:
  static constexpr uint64_t kBytesPerStep = 256;
  uint64_t maxSteps_, maxBytes_;
  uint64_t steps_ = 0, bytes_ = 0;
};

} // namespace spirnir::interpret
