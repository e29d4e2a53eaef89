// What a module may declare. Anything else is refused by name.
#pragma once

#include "spirnir/Api.h"

namespace spirnir {

struct Capability {
  uint32_t number; ///< As OpCapability and Options::capabilities give it.
  std::string_view name;
};

/// In the order of their numbers.
SPIRNIR_API std::span<const Capability> supportedCapabilities();
/// The names that OpExtension may give, sorted.
SPIRNIR_API std::span<const std::string_view> supportedExtensions();

} // namespace spirnir
