// Bits as literals, and back. Every literal that is written reads back to the same bits, whether or
// not the reader knows the kind.
#pragma once

#include "spirnir/Enums.h"

#include <string>

namespace spirnir::text {

void appendDecimal(std::string &out, uint64_t number);

/// "1.0", "-3", "true"; hexadecimal for NaNs, denormals, rare float formats and large integers.
void appendLiteral(std::string &out, uint64_t bits, unsigned bitSize, ScalarKind kind);

/// Float or Int, whichever the bits look like.
ScalarKind guessKind(std::span<const uint64_t> components, unsigned bitSize);

/// Hexadecimal always gives the bits, and a decimal integer is a float only if the kind says so.
/// Empty when the text is no literal, or does not fit.
std::optional<uint64_t> readLiteral(std::string_view text, unsigned bitSize,
                                    std::optional<ScalarKind> kind = std::nullopt);

} // namespace spirnir::text
