// Operations across the invocations of a subgroup.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

void translateGroupOp(Context &ctx, Instruction inst, Intrinsic op);
void translateReduction(Context &ctx, Instruction inst, AluOp op, bool onBooleans);
void translateAllEqual(Context &ctx, Instruction inst);
void translateBallotBitCount(Context &ctx, Instruction inst);
void translateQuadSwap(Context &ctx, Instruction inst);
void translateRotate(Context &ctx, Instruction inst);
void translatePartition(Context &ctx, Instruction inst);

inline constexpr HandlerRow kSubgroupHandlers[] = {
#define SPIRNIR_GROUP(intrinsic, opcode)                                                           \
  {Op::opcode, checked<translateGroupOp, Intrinsic::intrinsic>},
#define SPIRNIR_REDUCTION(op, onBooleans, opcode)                                                  \
  {Op::opcode, checked<translateReduction, AluOp::op, onBooleans>},
#define SPIRNIR_AMD_REDUCTION(op, opcode) SPIRNIR_REDUCTION(op, false, opcode)
#include "spirv/Opcodes.def"
    {Op::GroupNonUniformAllEqual, checked<translateAllEqual>},
    {Op::SubgroupAllEqualKHR, checked<translateAllEqual>},
    {Op::GroupNonUniformBallotBitCount, checked<translateBallotBitCount>},
    {Op::GroupNonUniformQuadSwap, checked<translateQuadSwap>},
    {Op::GroupNonUniformRotateKHR, checked<translateRotate>},
    {Op::GroupNonUniformPartitionEXT, checked<translatePartition>},
    {Op::GroupAll, checked<translateGroupOp, Intrinsic::vote_all>},
    {Op::GroupAny, checked<translateGroupOp, Intrinsic::vote_any>},
    {Op::GroupBroadcast, checked<translateGroupOp, Intrinsic::read_invocation>},
    {Op::GroupIAdd, checked<translateReduction, AluOp::iadd, false>},
    {Op::GroupFAdd, checked<translateReduction, AluOp::fadd, false>},
    {Op::GroupFMin, checked<translateReduction, AluOp::fmin, false>},
    {Op::GroupUMin, checked<translateReduction, AluOp::umin, false>},
    {Op::GroupSMin, checked<translateReduction, AluOp::imin, false>},
    {Op::GroupFMax, checked<translateReduction, AluOp::fmax, false>},
    {Op::GroupUMax, checked<translateReduction, AluOp::umax, false>},
    {Op::GroupSMax, checked<translateReduction, AluOp::imax, false>},
};

} // namespace spirnir::translator
