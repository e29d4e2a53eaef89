// Writes numbers, text and records. A number is in LEB128: seven bits a byte, the lowest first.
#pragma once

#include "binary/Records.h"
#include "support/Scratch.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/LEB128.h>

#include <algorithm>

namespace spirnir::binary {

class Output {
public:
  explicit Output(Arena &scratch) : scratch_(scratch) { grow(0); }

  size_t size() const { return next_ - begin_; }
  std::span<uint8_t> from(size_t start) const { return {begin_ + start, next_}; }
  void truncate(size_t size) { next_ = begin_ + size; }

  void number(uint64_t value) {
    reserve(kLongestNumber);
    if (value < 0x80) [[likely]]
      *next_++ = static_cast<uint8_t>(value);
    else
      next_ += llvm::encodeULEB128(value, next_);
  }
  /// For a number whose length in LEB128 would be hard to predict: a whole word. If that is all
  /// ones, the number follows.
  template <class Word> void wide(uint64_t value) {
    constexpr uint64_t kAllOnes = std::numeric_limits<Word>::max();
    llvm::support::endian::write<Word, llvm::endianness::little>(extend(sizeof(Word)),
                                                                 std::min(value, kAllOnes));
    if (value >= kAllOnes)
      number(value);
  }
  void byte(unsigned value) {
    reserve(1);
    *next_++ = static_cast<uint8_t>(value);
  }
  /// Leaves them for the caller to fill.
  uint8_t *extend(size_t count) {
    reserve(count);
    return std::exchange(next_, next_ + count);
  }
  void text(std::string_view value) {
    number(value.size());
    std::ranges::copy(value, extend(value.size()));
  }

  template <class T> void write(const T &value) {
    if constexpr (Record<T>)
      record(value);
    else if constexpr (requires { value.bits(); })
      number(value.bits());
    else
      number(static_cast<uint64_t>(value));
  }

private:
  static constexpr size_t kFirstCapacity = 4096;

  template <Record T> void record(const T &value) {
    [[maybe_unused]] static constexpr T kDefaults{};
    uint32_t present = 0;
    forEachField<T>(
        [&](auto field, uint32_t bit) { present |= value.*field == kDefaults.*field ? 0 : bit; });
    number(present);
    forEachField<T>([&](auto field, uint32_t bit) {
      if (present & bit)
        write(value.*field);
    });
  }

  void reserve(size_t count) {
    if (count > static_cast<size_t>(end_ - next_)) [[unlikely]]
      grow(count);
  }
  void grow(size_t count);

  Arena &scratch_;
  uint8_t *begin_ = nullptr, *next_ = nullptr, *end_ = nullptr;
};

} // namespace spirnir::binary
