// Reads what Output writes, from bytes that nobody vouches for. Each value is held to the range of
// its type, and each count to the bytes that are left.
#pragma once

#include "binary/Records.h"
#include "support/Failure.h"

#include <llvm/Support/Endian.h>

#include <limits>

namespace spirnir::binary {

class Input {
public:
  explicit Input(std::span<const uint8_t> bytes)
      : begin_(bytes.data()), next_(begin_), end_(begin_ + bytes.size()) {}

  size_t left() const { return end_ - next_; }

  /// Says what is wrong at this place.
  [[noreturn]] void refuse(std::string_view fault) const;
  void require(bool holds, const char *fault) const {
    if (!holds) [[unlikely]]
      refuse(fault);
  }

  uint8_t byte() {
    require(next_ != end_, "it ends too soon");
    return *next_++;
  }
  uint64_t number() { return next_ != end_ && *next_ < 0x80 ? *next_++ : longNumber(); }
  template <class Word> uint64_t wide() {
    Word word =
        llvm::support::endian::read<Word, llvm::endianness::little>(bytes(sizeof word).data());
    return word != std::numeric_limits<Word>::max() ? word : longNumber();
  }
  /// Of items that are still to come, each of a byte or more.
  uint32_t count() {
    uint64_t value = number();
    require(value <= left(), "a list is longer than the file");
    return static_cast<uint32_t>(value);
  }
  /// The item whose place in a list comes next.
  template <class List> auto choose(const List &list, const char *fault) {
    uint64_t index = number();
    require(index < std::size(list), fault);
    return list[index];
  }
  std::span<const uint8_t> bytes(size_t count) {
    require(count <= left(), "it ends too soon");
    return {std::exchange(next_, next_ + count), count};
  }
  /// It points into the input.
  std::string_view text();

  template <class T> T read() {
    if constexpr (Record<T>) {
      return record<T>();
    } else {
      uint64_t value = number();
      return checked(value, T());
    }
  }

  template <class T> T readWide() { return checked(wide<uint16_t>(), T()); }

  /// For what a later release may have added.
  static constexpr const char *kUnknown = "it holds something that this release does not know";

private:
  template <Record T> T record() {
    T value{};
    uint64_t present = number();
    if (present == 0)
      return value;
    require(present >> std::tuple_size_v<decltype(kFields<T>)> == 0, kUnknown);
    forEachField<T>([&](auto field, uint32_t bit) {
      if (present & bit)
        value.*field = read<std::remove_reference_t<decltype(value.*field)>>();
    });
    return value;
  }

  template <std::integral T> T checked(uint64_t value, T) const {
    require(value <= std::numeric_limits<T>::max(), "a number is too large");
    return static_cast<T>(value);
  }
  template <NamedEnum E> E checked(uint64_t value, E) const {
    require(value < std::size(EnumNames<E>::all), kUnknown);
    return static_cast<E>(value);
  }
  template <NamedEnum E> Flags<E> checked(uint64_t value, Flags<E>) const {
    require(value >> std::size(EnumNames<E>::all) == 0, kUnknown);
    return Flags<E>::fromBits(static_cast<uint32_t>(value));
  }

  uint64_t longNumber();

  const uint8_t *begin_, *next_, *end_;
};

} // namespace spirnir::binary
