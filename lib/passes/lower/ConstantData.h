// Packs a shader's constant variables into the one array of words that load_constant reads.
#pragma once

#include "ir/MemoryLayout.h"

namespace spirnir {

/// The variable that load_constant reads, or null.
Variable *findConstantData(const Shader &shader);

/// Replaces every constant variable with one array of `size` bytes. It holds those that have an
/// offset, by Variable::index(), and at its start `earlier`, unless that is null.
void packConstantData(Shader &shader, const Variable *earlier, std::span<const uint32_t> offsets,
                      uint32_t size, MemoryLayout &layout, Arena &scratch);

} // namespace spirnir
