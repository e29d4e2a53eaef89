// Each list of control flow is a region. A value from a region that is still open dominates the
// cursor; for one from any other, only the finished function can tell.
#pragma once

#include "support/Scratch.h"

#include <utility>

namespace spirnir::translator {

class Regions {
public:
  /// That of constants and global variables. Region 0, of IDs not yet defined, is never open.
  static constexpr uint32_t kGlobal = 1;

  explicit Regions(Arena &scratch) : isOpen_(scratch, 32) {
    isOpen_.push(false);
    isOpen_.push(true);
  }

  uint32_t current() const { return current_; }
  bool isOpen(uint32_t region) const { return isOpen_[region]; }

  void enterFunction() {
    if (current_ != kGlobal)
      isOpen_[current_] = false;
    open();
    firstOfFunction_ = current_;
    usedClosedOne_ = false;
  }
  /// Gives the region to go back to.
  uint32_t open() {
    isOpen_.push(true);
    return std::exchange(current_, static_cast<uint32_t>(isOpen_.size() - 1));
  }
  void close(uint32_t outer) { isOpen_[std::exchange(current_, outer)] = false; }
  /// How many ifs and loops are around the cursor.
  uint32_t depth() const { return depth_; }
  void setDepth(size_t depth) { depth_ = static_cast<uint32_t>(depth); }

  /// Notes a use of a value from a closed region; false if that is not one of this function's.
  bool useClosed(uint32_t region) {
    usedClosedOne_ |= region >= firstOfFunction_;
    return region >= firstOfFunction_;
  }
  bool usedClosedOne() const { return usedClosedOne_; }

private:
  ArenaVector<bool> isOpen_;
  uint32_t current_ = kGlobal;
  uint32_t firstOfFunction_ = kGlobal;
  uint32_t depth_ = 0;
  bool usedClosedOne_ = false;
};

} // namespace spirnir::translator
