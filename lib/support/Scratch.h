// Working memory for one translation or pass. It starts on the stack, so a small shader costs no
// allocation, and running out is an error where an LLVM container would abort.
#pragma once

#include "spirnir/Storage.h"

#include <algorithm>
#include <cstring>

namespace spirnir {

using detail::Arena;

template <size_t StackBytes = 8192> class Scratch : public Arena {
public:
  /// The limit is Limits::memoryBytes.
  explicit Scratch(size_t limit) : Arena(buffer_, limit) {} // NOLINT(*-member-init)

private:
  alignas(8) std::byte buffer_[StackBytes];
};

/// A side table of elements that start with every byte zero. The compiler clears most structs field
/// by field.
template <class T> std::span<T> zeroedTable(size_t size, Arena &scratch) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::span<T> table = scratch.uninitialized<T>(size);
  std::memset(static_cast<void *>(table.data()), 0, table.size_bytes());
  return table;
}

/// Makes such a table at least so long. Doubling keeps the cost linear while a function grows.
template <class T> void growTable(std::span<T> &table, size_t size, Arena &scratch) {
  if (size <= table.size()) [[likely]]
    return;
  std::span<T> grown = scratch.uninitialized<T>(std::max(size, 2 * table.size()));
  std::ranges::copy(table, grown.begin());
  std::memset(static_cast<void *>(grown.data() + table.size()), 0,
              grown.size_bytes() - table.size_bytes());
  table = grown;
}

/// A vector of trivially copyable elements in an arena. Growing leaves the old elements in place,
/// so a reference to one can still be read, though no longer written.
template <class T> class ArenaVector {
public:
  explicit ArenaVector(Arena &arena) : arena_(&arena) {}
  /// For one that is sure to be used.
  ArenaVector(Arena &arena, uint32_t capacity)
      : arena_(&arena), data_(arena.uninitialized<T>(capacity).data()), capacity_(capacity) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T *data() const { return data_; }
  T *begin() const { return data_; }
  T *end() const { return data_ + size_; }
  T &operator[](size_t index) const {
    assert(index < size_ && "the index is past the end");
    return data_[index];
  }
  T &back() const { return (*this)[size_ - 1]; }
  /// The elements from an index on.
  std::span<T> from(size_t index) const { return {data_ + index, size_ - index}; }

  T &push(const T &value) { return *new (extend()) T(value); }
  /// A new element with its defaults. Filling that in is quicker than copying one just built.
  T &push() { return *new (extend()) T(); }
  T pop() {
    assert(!empty() && "there is nothing to pop");
    return data_[--size_];
  }
  void truncate(size_t size) { size_ = static_cast<uint32_t>(size); }
  void clear() { size_ = 0; }

  [[gnu::noinline]] void reserve(size_t capacity) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (capacity <= capacity_)
      return;
    std::span<T> grown = arena_->uninitialized<T>(capacity);
    if (size_)
      std::memcpy(static_cast<void *>(grown.data()), static_cast<const void *>(data_),
                  from(0).size_bytes());
    data_ = grown.data();
    capacity_ = static_cast<uint32_t>(capacity);
  }

private:
  [[gnu::always_inline]] void *extend() {
    if (size_ == capacity_) [[unlikely]]
      reserve(capacity_ ? size_t{capacity_} * 2 : kFirstCapacity);
    return static_cast<void *>(data_ + size_++);
  }

  static constexpr size_t kFirstCapacity = 8;
  Arena *arena_;
  T *data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

} // namespace spirnir
