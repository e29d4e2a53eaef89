// Finds a row of a constant table by its name, through a hash table that is made at compile time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>

namespace spirnir {

/// A few characters tell the names of one table apart well enough, however long they are.
constexpr uint32_t sampleName(std::string_view name) {
  if (name.empty())
    return 0;
  auto at = [&](size_t index) { return uint32_t{static_cast<uint8_t>(name[index])}; };
  uint32_t ends = at(0) << 24 | at(name.size() / 2) << 16 | at(name.size() - 1) << 8;
  return (ends + static_cast<uint32_t>(name.size())) * 0x9e3779b1U >> 16;
}

/// `NameOf` gives a row's name. Null if no row has this one.
template <const auto &Rows, auto NameOf = std::identity{}> auto *findByName(std::string_view name) {
  static constexpr size_t kMask = std::bit_ceil(3 * std::size(Rows)) - 1;
  // A row's place plus one, or 0 for an empty slot.
  static constexpr auto kSlots = [] {
    std::array<uint16_t, kMask + 1> slots{};
    for (size_t i = 0; i < std::size(Rows); ++i) {
      size_t slot = sampleName(std::invoke(NameOf, Rows[i]));
      while (slots[slot & kMask])
        ++slot;
      slots[slot & kMask] = static_cast<uint16_t>(i + 1);
    }
    return slots;
  }();
  size_t slot = sampleName(name);
  while (kSlots[slot & kMask] && std::invoke(NameOf, Rows[kSlots[slot & kMask] - 1]) != name)
    ++slot;
  return kSlots[slot & kMask] ? &Rows[kSlots[slot & kMask] - 1] : nullptr;
}

} // namespace spirnir
