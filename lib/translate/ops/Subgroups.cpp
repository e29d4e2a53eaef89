#include "translate/ops/Subgroups.h"
#include "translate/ops/Intrinsics.h"
#include "translate/ops/kernel/WorkGroups.h"

namespace spirnir::translator {
namespace {

using spv::GroupOperation;

void requireSubgroupScope(Context &ctx, Instruction inst) {
  if (readScope(ctx, inst[2]) != Scope::Subgroup)
    fail(ctx.isKernel() ? "the scope of this group operation must be Subgroup"
                        : "in Vulkan, the scope of a group operation must be Subgroup");
}

uint32_t clusterSize(Context &ctx, Instruction inst, uint32_t operand) {
  uint32_t size = constantOperand(ctx, inst, operand);
  if (!std::has_single_bit(size))
    fail("a cluster size must be a power of two, not ", size);
  return size;
}

Intrinsic reductionFor(GroupOperation operation) {
  switch (operation) {
  case GroupOperation::Reduce:
  case GroupOperation::ClusteredReduce: return Intrinsic::reduce;
  case GroupOperation::InclusiveScan: return Intrinsic::inclusive_scan;
  case GroupOperation::ExclusiveScan: return Intrinsic::exclusive_scan;
  case GroupOperation::PartitionedReduceEXT: return Intrinsic::partitioned_reduce;
  case GroupOperation::PartitionedInclusiveScanEXT: return Intrinsic::partitioned_inclusive_scan;
  case GroupOperation::PartitionedExclusiveScanEXT: return Intrinsic::partitioned_exclusive_scan;
  default: failUnsupported("the group operation ", operation);
  }
}

/// The operand in pieces, whatever it is made of.
Pieces compared(Context &ctx, Instruction inst, uint32_t operand, ScalarKind &kind) {
  const SpvType &type = ctx.values.typeOf(inst, operand), &piece = pieceType(type);
  if (piece.shape.number == Number::None || piece.shape.number == Number::SmallFloat)
    fail(ctx.describe(inst[operand]), " must be made of booleans, integers or floats");
  kind = piece.simple()->scalarKind();
  return piecesOf(ctx, inst, operand, type, piece.shape.number);
}

/// The bitwise and of an intrinsic's results for each piece.
Instr *inEveryPiece(Context &ctx, Intrinsic op, Pieces pieces, ScalarKind kind) {
  Instr *all = nullptr;
  for (Instr *piece : pieces) {
    Instr *one = ctx.builder.intrinsic(op, {piece}, {kind});
    all = all ? ctx.builder.iand(all, one) : one;
  }
  return all;
}

} // namespace

void translateGroupOp(Context &ctx, Instruction inst, Intrinsic op) {
  if (isOverWorkGroup(ctx, inst))
    return translateWorkGroupOp(ctx, inst);
  requireSubgroupScope(ctx, inst);
  defineIntrinsic(ctx, inst, op, 3);
}

void translateReduction(Context &ctx, Instruction inst, AluOp op, bool onBooleans) {
  bool onFloats = info(op).result.kind == Operand::Kind::Float;
  resultShape(ctx, pieceType(ctx.types.result(inst)),
              onBooleans ? Number::Bool
              : onFloats ? Number::Float
                         : Number::Integer);
  auto operation = inst.as<GroupOperation>(3);
  if (isOverWorkGroup(ctx, inst))
    return reduceOverWorkGroup(ctx, inst, reductionFor(operation), op);
  requireSubgroupScope(ctx, inst);
  uint32_t cluster = operation == GroupOperation::ClusteredReduce ? clusterSize(ctx, inst, 5) : 0;
  defineIntrinsic(ctx, inst, reductionFor(operation), 4, {op, cluster});
}

void translateAllEqual(Context &ctx, Instruction inst) {
  bool hasScope = inst.op() == Op::GroupNonUniformAllEqual;
  if (hasScope)
    requireSubgroupScope(ctx, inst);
  ScalarKind kind{};
  Pieces pieces = compared(ctx, inst, hasScope ? 3 : 2, kind);
  Intrinsic vote = kind == ScalarKind::Float ? Intrinsic::vote_feq : Intrinsic::vote_ieq;
  ctx.values.define(inst, inEveryPiece(ctx, vote, pieces, kind));
}

void translatePartition(Context &ctx, Instruction inst) {
  ScalarKind kind{};
  Pieces pieces = compared(ctx, inst, 2, kind);
  defineInteger(ctx, inst, inEveryPiece(ctx, Intrinsic::partition, pieces, kind));
}

void translateBallotBitCount(Context &ctx, Instruction inst) {
  constexpr Intrinsic kByOperation[] = {Intrinsic::ballot_bit_count_reduce,
                                        Intrinsic::ballot_bit_count_inclusive,
                                        Intrinsic::ballot_bit_count_exclusive};
  requireSubgroupScope(ctx, inst);
  if (inst[3] >= std::size(kByOperation))
    failUnsupported("in a count of bits, the group operation ", inst.as<GroupOperation>(3));
  defineIntrinsic(ctx, inst, kByOperation[inst[3]], 4);
}

void translateQuadSwap(Context &ctx, Instruction inst) {
  constexpr Intrinsic kByDirection[] = {Intrinsic::quad_swap_horizontal,
                                        Intrinsic::quad_swap_vertical,
                                        Intrinsic::quad_swap_diagonal};
  uint32_t direction = constantOperand(ctx, inst, 4);
  if (direction >= std::size(kByDirection))
    fail("the direction of a quad swap must be 0, 1 or 2, not ", direction);
  translateGroupOp(ctx, inst, kByDirection[direction]);
}

void translateRotate(Context &ctx, Instruction inst) {
  requireSubgroupScope(ctx, inst);
  uint32_t cluster = inst.has(5) ? clusterSize(ctx, inst, 5) : 0;
  defineIntrinsic(ctx, inst, Intrinsic::rotate, 3, {cluster});
}

} // namespace spirnir::translator
