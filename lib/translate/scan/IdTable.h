// An array with an element for each ID of a module, all zero at first.
#pragma once

#include "support/Failure.h"
#include "support/Scratch.h"

#include <memory>

namespace spirnir::translator {

/// Gives pages back to the system.
struct Unmap {
  size_t bytes = 0;
  void operator()(void *memory) const;
};
/// Zeroed pages, which cost nothing until they are touched.
std::unique_ptr<void, Unmap> mapZeroes(size_t bytes);

/// The bound is a reference so that the check can compare with it in memory, and GCC must leave it
/// one.
#if __has_cpp_attribute(gnu::noipa)
[[gnu::noipa]]
#endif
[[noreturn, gnu::cold]] void
failPastBound(size_t id, const size_t &bound);

template <class T> class IdTable {
public:
  /// A module may claim a bound far above the IDs that it uses, and one of many entry points uses
  /// few of them, which `isSparse` says. Clearing the whole would then cost more than all else.
  IdTable(Arena &scratch, uint32_t bound, bool isSparse = false) : bound_(bound) {
    static_assert(std::is_trivially_copyable_v<T>);
    size_t bytes = bound * sizeof(T);
    if (bytes <= (isSparse ? size_t{128} << 10 : size_t{1} << 20)) {
      entries_ = static_cast<T *>(std::memset(scratch.allocate(bytes), 0, bytes));
      return;
    }
    mapped_ = mapZeroes(bytes);
    entries_ = static_cast<T *>(mapped_.get());
  }

  /// Inlined for the reason that translate/values/Values.h gives.
  [[gnu::always_inline]] T &operator[](size_t id) const {
    if (id >= bound_) [[unlikely]]
      failPastBound(id, bound_);
    return entries_[id];
  }

  /// For the result of an instruction, which pass 1 has checked.
  T &ofResult(uint32_t id) const {
    assert(id < bound_ && "the ID is no result");
    return entries_[id];
  }

  T *data() const { return entries_; }

private:
  T *entries_;
  size_t bound_;
  std::unique_ptr<void, Unmap> mapped_;
};

} // namespace spirnir::translator
