// Instruction counts by kind, as lines of CSV.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir::report {

std::string statsHeader();
std::string statsRow(std::string_view file, const Shader &shader);

} // namespace spirnir::report
