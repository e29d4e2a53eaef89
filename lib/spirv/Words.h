// From a file's bytes to a module's words.
#pragma once

#include "spirnir/Diagnostic.h"
#include "support/Scratch.h"

namespace spirnir::spv {

inline constexpr uint32_t kHeaderWords = 5;

/// The words in this machine's byte order, with a header that is known to be sound. They are the
/// bytes themselves unless those are unaligned or in the other order.
std::span<const uint32_t> readWords(std::span<const std::byte> bytes, const Limits &limits,
                                    Arena &scratch);

/// Each instruction's length decides where the next is read, so the processor cannot look ahead.
/// readWords() asks for this many words, and the first scan stays ahead too. Asking for more at
/// once only waits for the cache.
inline constexpr size_t kWordsAhead = 256;

} // namespace spirnir::spv
