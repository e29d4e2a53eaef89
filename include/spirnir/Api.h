// What every public C++ header needs: the export mark, casting, flag sets and named enumerations.
#pragma once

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
  return static_cast<std::conditional_t<std::is_const_v<From>, const To, To> *>(node);
}

/// Null when the node is null or of another class.
template <class To, class From> auto *dyn_cast(From *node) { // NOLINT(*-identifier-naming)
  return node && isa<To>(node) ? cast<To>(node) : nullptr;
}

/// A set of up to 16 enumerators, each of which is a bit position.
template <class E> class Flags {
public:
  constexpr Flags() = default;
  constexpr Flags(E flag) : bits_(static_cast<uint16_t>(1U << static_cast<unsigned>(flag))) {}
  static constexpr Flags fromBits(uint32_t bits) {
    Flags flags;
    flags.bits_ = static_cast<uint16_t>(bits);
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
  uint16_t bits_ = 0;
};

/// The text name of each enumerator of E, in order. Every IR enumeration counts from zero.
template <class E> struct EnumNames;

template <class E>
concept NamedEnum = requires { EnumNames<E>::all; };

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
