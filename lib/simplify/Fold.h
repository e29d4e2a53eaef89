// Working out an ALU op whose sources are constants.
#pragma once

#include "ir/Evaluate.h"
#include "spirnir/Builder.h"

namespace spirnir {

/// Nothing else folds, so this saves most calls of fold().
inline bool mayFold(const AluInstr &alu) { return isa<LoadConstInstr>(alu.src(0)); }
/// What constant sources make of it, built just before it; null when they decide nothing.
Instr *fold(Builder &builder, AluInstr &alu, FloatControls controls);

} // namespace spirnir
