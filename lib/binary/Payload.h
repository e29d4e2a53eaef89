// One shader as bytes, without the header that frames it.
#pragma once

#include "binary/Format.h"
#include "binary/Output.h"

namespace spirnir::binary {

/// The shader must verify.
void writePayload(const Shader &shader, Detail detail, Output &out, Arena &scratch);
/// The result verifies.
ShaderPtr readPayload(std::span<const uint8_t> bytes, const Limits &limits);

} // namespace spirnir::binary
