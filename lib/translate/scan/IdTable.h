// An array with an element for each ID of a module, all zero at first.
#pragma once

#include "support/Failure.h"
#include "support/Scratch.h"

#include <cstdlib>
#include <memory>

namespace spirnir::translator {

template <class T> class IdTable {
public:
  /// A module may claim a bound far above the IDs that it uses. calloc() then maps pages that cost
  /// nothing until they are touched.
  IdTable(Arena &scratch, uint32_t bound) : bound_(bound) {
    static_assert(std::is_trivially_copyable_v<T>);
    constexpr size_t kLargestCleared = size_t{256} << 10;
    size_t bytes = bound * sizeof(T);
    if (bytes <= kLargestCleared) {
      entries_ = static_cast<T *>(std::memset(scratch.allocate(bytes), 0, bytes));
      return;
    }
    mapped_.reset(std::calloc(bound, sizeof(T)));
    if (!mapped_)
      fail("out of memory");
    entries_ = static_cast<T *>(mapped_.get());
  }

  [[gnu::always_inline]] T &operator[](uint32_t id) const {
    if (id >= bound_) [[unlikely]]
      fail("ID %", id, " is not below the module's bound of ", bound_);
    return entries_[id];
  }

  T *data() const { return entries_; }

private:
  struct Free {
    void operator()(void *memory) const { std::free(memory); }
  };
  T *entries_;
  uint32_t bound_;
  std::unique_ptr<void, Free> mapped_;
};

} // namespace spirnir::translator
