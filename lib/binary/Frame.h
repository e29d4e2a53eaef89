// A file is one or more frames: a header that says how to tell damage, and a shader.
#pragma once

#include "spirnir/Binary.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir::binary {

/// Whether a file is meant as binary IR, though it may be damaged.
bool startsLikeFrame(std::string_view bytes);

/// The bytes are good only during the call. It may fail().
void writeFrame(const Shader &shader, Strip strip,
                llvm::function_ref<void(std::span<const std::byte>)> take);

/// Makes the header of a frame that is all of the bytes right for its payload. Without that, the
/// checksum keeps a fuzzer from the reader.
void seal(std::span<uint8_t> frame);

} // namespace spirnir::binary
