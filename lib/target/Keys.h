// The keys of a target file, as rows.
#pragma once

#include "target/Target.h"

#include <span>
#include <string>

namespace spirnir {

struct TargetKey {
  std::string_view name;
  OptionKind kind;
  uint32_t initial;
  uint32_t largest;
  std::string_view description;
  void (*store)(TargetOptions &options, uint32_t value);
};

std::span<const TargetKey> targetKeys();
/// Fails if there is none.
const TargetKey &findTargetKey(std::string_view name);
/// Says what values the key takes.
[[noreturn]] void failTargetValue(const TargetKey &key);

/// "; did you mean 'x'?" for the nearest of the names, or nothing if none is near.
std::string suggestName(std::string_view wrong, std::span<const std::string_view> names);

} // namespace spirnir
