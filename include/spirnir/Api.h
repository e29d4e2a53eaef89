// What every public C++ header needs: the export mark, casting, flag sets and named enumerations.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#ifndef SPIRNIR_API
#define SPIRNIR_API __attribute__((visibility("default")))
#endif

namespace spirnir {

/// An absent location, binding, offset or the like.
inline constexpr uint32_t kNone = UINT32_MAX;

template <class To, class From> bool isa(const From *node) { return To::classof(node); }

template <class To, class From> auto *cast(From *node) {
  assert((!node || isa<To>(node)) && "the node is of another class");
  return static_cast<std::conditional_t<std::is_const_v<From>, const To, To> *>(node);
}

/// Null when the node is null or of another class.
template <class To, class From> auto *dyn_cast(From *node) { // NOLINT(*-identifier-naming)
  return node && isa<To>(node) ? cast<To>(node) : nullptr;
}

/// The text name of each enumerator of E, in order. Every IR enumeration counts from zero.
template <class E> struct EnumNames;

template <class E>
concept NamedEnum = requires { EnumNames<E>::all; };

/// A set of enumerators, each of which is a bit position. It has room for all that E has names for;
/// with more than 32 it does not compile. An enumeration without names may count up to 15.
template <class E> class Flags {
  static constexpr size_t kCount = [] {
    if constexpr (NamedEnum<E>)
      return std::size(EnumNames<E>::all);
    else
      return size_t{16};
  }();
  static_assert(kCount <= 32, "a Flags holds at most 32 enumerators");
  using Bits = std::conditional_t<kCount <= 16, uint16_t, uint32_t>;

public:
  constexpr Flags() = default;
  constexpr Flags(E flag) : bits_(static_cast<Bits>(1U << static_cast<unsigned>(flag))) {
    assert(static_cast<size_t>(flag) < kCount && "the set has no bit for this enumerator");
  }
  static constexpr Flags fromBits(uint32_t bits) {
    Flags flags;
    flags.bits_ = static_cast<Bits>(bits);
    return flags;
  }

  constexpr uint32_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  /// Whether any of the given flags is in the set.
  constexpr bool has(Flags any) const { return (bits_ & any.bits_) != 0; }
  constexpr Flags without(Flags other) const { return fromBits(bits() & ~other.bits()); }
  constexpr Flags operator|(Flags other) const { return fromBits(bits() | other.bits()); }
  constexpr Flags operator&(Flags other) const { return fromBits(bits() & other.bits()); }
  constexpr Flags &operator|=(Flags other) { return *this = *this | other; }
  constexpr bool operator==(const Flags &) const = default;

private:
  Bits bits_ = 0;
};

template <NamedEnum E> constexpr std::string_view name(E value) {
  return EnumNames<E>::all[static_cast<size_t>(value)];
}

template <NamedEnum E> constexpr std::optional<E> fromName(std::string_view text) {
  for (size_t i = 0; i < std::size(EnumNames<E>::all); ++i)
    if (EnumNames<E>::all[i] == text)
      return static_cast<E>(i);
  return std::nullopt;
}

template <NamedEnum E> constexpr Flags<E> operator|(E a, E b) { return Flags<E>(a) | b; }

} // namespace spirnir
