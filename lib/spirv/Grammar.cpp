#include "spirv/Grammar.h"

#include <algorithm>

namespace spirnir::spv::detail {

struct Row {
  uint32_t value;
  uint32_t nameOffset;
  uint32_t extensionOffset;
  uint32_t coreVersion;
  uint16_t firstCapability;
  uint16_t capabilityCount;
};

#include "spirv/GrammarTables.inc"

static std::span<const Row> slice(RowRange range) { return {rows + range.first, range.count}; }

static const Row *find(RowRange range, uint32_t value) {
  std::span<const Row> candidates = slice(range);
  // The commonest values are the lowest, which have no gaps between them.
  if (value < candidates.size() && candidates[value].value == value)
    return &candidates[value];
  auto row = std::ranges::lower_bound(candidates, value, {}, &Row::value);
  return row != candidates.end() && row->value == value ? &*row : nullptr;
}

std::string_view name(RowRange range, uint32_t value) {
  const Row *row = find(range, value);
  return row ? stringPool + row->nameOffset : "";
}

std::optional<uint32_t> fromName(RowRange range, std::string_view name) {
  for (const Row &row : slice(range))
    if (name == stringPool + row.nameOffset)
      return row.value;
  return std::nullopt;
}

static std::span<const Capability> capabilitiesOf(const Row &row) {
  return {capabilityPool + row.firstCapability, row.capabilityCount};
}

std::span<const Capability> capabilities(RowRange range, uint32_t value) {
  const Row *row = find(range, value);
  return row ? capabilitiesOf(*row) : std::span<const Capability>();
}

Requirements requirements(RowRange range, uint32_t value) {
  const Row *row = find(range, value);
  if (!row)
    return {};
  return {capabilitiesOf(*row), stringPool + row->extensionOffset, row->coreVersion};
}

} // namespace spirnir::spv::detail
