// Sets of the invocations that run in step.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace spirnir::interpret {

using LaneMask = __uint128_t;
inline constexpr unsigned kMaxLanes = 128;

inline LaneMask laneBit(uint64_t lane) { return lane < kMaxLanes ? LaneMask{1} << lane : 0; }
inline LaneMask lanesBelow(uint64_t lane) { return laneBit(lane) - 1; }

/// As a ballot holds it.
inline std::array<uint32_t, 4> wordsOfMask(LaneMask mask) {
  return {static_cast<uint32_t>(mask), static_cast<uint32_t>(mask >> 32),
          static_cast<uint32_t>(mask >> 64), static_cast<uint32_t>(mask >> 96)};
}

/// The lanes of a mask, lowest first. It is its own iterator.
struct Lanes {
  LaneMask mask;

  unsigned count() const { return std::popcount(low()) + std::popcount(high()); }
  /// Of a mask that is not empty.
  bool isOne() const { return (mask & (mask - 1)) == 0; }
  /// kMaxLanes if there is none.
  unsigned first() const { return low() ? std::countr_zero(low()) : 64 + std::countr_zero(high()); }
  /// UINT32_MAX if there is none.
  unsigned last() const {
    return high() ? 127 - std::countl_zero(high()) : 63 - std::countl_zero(low());
  }

  Lanes begin() const { return *this; }
  static Lanes end() { return {0}; }
  unsigned operator*() const { return first(); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const Lanes &) const = default;

private:
  uint64_t low() const { return static_cast<uint64_t>(mask); }
  uint64_t high() const { return static_cast<uint64_t>(mask >> 64); }
};

} // namespace spirnir::interpret
