// Damages a module while keeping it mostly well formed, so that the damage gets past pass 1.
#pragma once

#include <cstdint>
#include <vector>

namespace spirnir::fuzz {

/// Makes one change, which the seed decides.
void mutate(std::vector<uint32_t> &words, uint32_t seed);

} // namespace spirnir::fuzz
