// OpExtInst: a file for each instruction set.
#pragma once

#include "translate/Handler.h"
#include "translate/declare/ExtendedSets.h"

namespace spirnir::translator {

void translateExtInst(Context &ctx, Instruction inst);

// Glsl.cpp and GlslGeometry.cpp
void translateGlsl(Context &ctx, Instruction inst);
void translateGlslGeometry(Context &ctx, Instruction inst, spv::Glsl op);
/// Of the first three components.
Instr *cross(Builder &b, Instr *u, Instr *v);
void translateInterpolation(Context &ctx, Instruction inst, Intrinsic op);

// DebugPrintf.cpp
void translateDebugPrintf(Context &ctx, Instruction inst);
// OpenCl.cpp and Printf.cpp
void translateOpenCl(Context &ctx, Instruction inst);
void translatePrintf(Context &ctx, Instruction inst);

// AmdSets.cpp
void translateAmdTrinary(Context &ctx, Instruction inst);
void translateAmdBallot(Context &ctx, Instruction inst);
void translateAmdGcn(Context &ctx, Instruction inst);

inline constexpr HandlerRow kExtendedHandlers[] = {
    {Op::ExtInst, translateExtInst},
    {Op::ExtInstWithForwardRefsKHR, translateExtInst},
};

} // namespace spirnir::translator
