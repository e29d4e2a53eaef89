// The math, common, geometric, integer and relational instructions of OpenCL.std, with OpenCL's
// edge cases.
#pragma once

#include "translate/declare/ExtendedSets.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

/// Fails by name for any other instruction of the set.
void translateOpenClMath(Context &ctx, Instruction inst);

/// Null for an instruction that OpenClIntegers.cpp does not have.
Instr *openClIntegerLane(const Lane &lane, spv::OpenCl instruction);
void translateOpenClGeometry(Context &ctx, Instruction inst, spv::OpenCl instruction);

} // namespace spirnir::translator
