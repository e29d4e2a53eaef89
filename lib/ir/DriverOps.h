// An instruction of a driver's op is one of a few intrinsics that carry it, chosen by its
// properties. So every pass treats it rightly by the op table alone. The first attribute is the
// declaration's place in the shader.
#pragma once

#include "spirnir/DriverOps.h"

namespace spirnir {

/// As declareOp(), but it fails.
const DriverOp *addDriverOp(Shader &shader, const DriverOp &op);
/// Null if there is none.
const DriverOp *findDriverOp(const Shader &shader, std::string_view name);

Intrinsic carrierOf(const DriverOp &op);

/// As in docs/ops.md: "f32x2", "x", "u*x1". Empty for no result.
std::string spell(Operand operand);
/// Empty if no operand is spelt so.
std::optional<Operand> operandSpelt(std::string_view text);

} // namespace spirnir
