// Looking up the words of the text.
#pragma once

#include "support/FindByName.h"
#include "support/Scratch.h"

namespace spirnir::text {

/// Its high half is the one to use.
constexpr uint64_t hashWord(std::string_view word, uint64_t seed) {
  for (char c : word)
    seed = (seed ^ static_cast<uint8_t>(c)) * 0x9e3779b97f4a7c15;
  return seed;
}

/// As fromName(), through a table that is made at compile time.
template <NamedEnum E> std::optional<E> lookUp(std::string_view word) {
  const auto *found = findByName<EnumNames<E>::all>(word);
  return found ? std::optional(static_cast<E>(found - EnumNames<E>::all)) : std::nullopt;
}

/// What names mean. A tag tells apart equal names, and the names must outlive the table.
template <class T> class NameTable {
public:
  explicit NameTable(Arena &scratch) : scratch_(scratch) {}

  /// Null if the name has no meaning.
  T *find(std::string_view name, uint64_t tag = 0) const {
    Entry *entry = slots_.empty() ? nullptr : slotFor(name, tag);
    return entry ? &entry->value : nullptr;
  }

  /// False, with nothing changed, if it has one already.
  bool insert(std::string_view name, T value, uint64_t tag = 0) {
    if (2 * size_ >= slots_.size())
      grow();
    Entry *&slot = slotFor(name, tag);
    if (slot)
      return false;
    slot = scratch_.make<Entry>(Entry{name, tag, value});
    ++size_;
    return true;
  }

private:
  struct Entry {
    std::string_view name;
    uint64_t tag;
    T value;
  };

  Entry *&slotFor(std::string_view name, uint64_t tag) const {
    // The address differs from run to run, so no text can be written to make its names collide.
    uint64_t seed = (reinterpret_cast<uintptr_t>(this) ^ tag) * 0xd1b54a32d192ed03;
    for (size_t slot = hashWord(name, seed) >> 32;; ++slot) {
      Entry *&entry = slots_[slot & (slots_.size() - 1)];
      if (!entry || (entry->tag == tag && entry->name == name))
        return entry;
    }
  }

  void grow() {
    constexpr size_t kFirstSize = 64;
    std::span<Entry *> old = slots_;
    slots_ = scratch_.filled<Entry *>(std::max(kFirstSize, 4 * old.size()));
    for (Entry *entry : old)
      if (entry)
        slotFor(entry->name, entry->tag) = entry;
  }

  Arena &scratch_;
  std::span<Entry *> slots_;
  size_t size_ = 0;
};

} // namespace spirnir::text
