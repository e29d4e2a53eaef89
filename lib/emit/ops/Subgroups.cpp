// Subgroup operations, in the forms of SPIR-V 1.3 unless the shader had only the older extensions.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

using spv::GroupOperation;

Op groupOpcode(Intrinsic op) {
  switch (op) {
#define SPIRNIR_GROUP(intrinsic, opcode)                                                           \
  case Intrinsic::intrinsic: return Op::opcode;
#include "spirv/Opcodes.def"
  case Intrinsic::vote_ieq:
  case Intrinsic::vote_feq: return Op::GroupNonUniformAllEqual;
  default: return Op::Nop;
  }
}

Op legacyOpcode(Intrinsic op) {
  switch (op) {
#define SPIRNIR_LEGACY_GROUP(intrinsic, opcode)                                                    \
  case Intrinsic::intrinsic: return Op::opcode;
#include "spirv/Opcodes.def"
  case Intrinsic::vote_ieq:
  case Intrinsic::vote_feq: return Op::SubgroupAllEqualKHR;
  default: return Op::Nop;
  }
}

Op reductionOpcode(AluOp op, bool onBooleans) {
#define SPIRNIR_REDUCTION(alu, logical, opcode)                                                    \
  if (op == AluOp::alu && onBooleans == logical)                                                   \
    return Op::opcode;
#include "spirv/Opcodes.def"
  return Op::Nop;
}

Op amdReductionOpcode(AluOp op) {
  switch (op) {
#define SPIRNIR_AMD_REDUCTION(alu, opcode)                                                         \
  case AluOp::alu: return Op::opcode;
#include "spirv/Opcodes.def"
  default: return Op::Nop;
  }
}

Value subgroup(Body &body) { return scopeOf(body, Scope::Subgroup); }

bool prefersLegacy(Body &body, Op legacy, Op current) {
  auto declares = [&](Op op) {
    return llvm::any_of(spv::capabilitiesFor(op),
                        [&](Capability each) { return body.capabilities.declared(each); });
  };
  return legacy != Op::Nop &&
         (!body.module.isAtLeast(3) || (declares(legacy) && !declares(current)));
}

Value writeGroupOp(Body &body, const IntrinsicInstr &instr, Op op) {
  if (Op legacy = legacyOpcode(instr.op()); prefersLegacy(body, legacy, op))
    return writePlain(body, instr, legacy);
  // Before 1.5 a broadcast names its invocation with a constant.
  if (op == Op::GroupNonUniformBroadcast && !body.module.isAtLeast(5) &&
      !isa<LoadConstInstr>(instr.src(1))) {
    if (body.capabilities.declared(Capability::SubgroupBallotKHR))
      return writePlain(body, instr, Op::SubgroupReadInvocationKHR);
    op = Op::GroupNonUniformShuffle;
  }
  return writePlain(body, instr, op, {subgroup(body)});
}

Value writeReduction(Body &body, const IntrinsicInstr &instr, GroupOperation operation) {
  auto alu = instr.attr<AluOp>(Attr::AluOp);
  Op op = reductionOpcode(alu, instr.bitSize() == 1);
  uint32_t cluster = instr.attr(Attr::ClusterSize);
  if (cluster) {
    body.capabilities.require(Capability::GroupNonUniformClustered);
    return body.op(
        op, body.typeOf(instr),
        {subgroup(body), GroupOperation::ClusteredReduce, body.src(instr, 0), body.uint(cluster)});
  }
  if (instr.numSrcs() > 1) {
    body.capabilities.require(Capability::GroupNonUniformPartitionedEXT);
  } else if (Op amd = amdReductionOpcode(alu); prefersLegacy(body, amd, op)) {
    body.capabilities.requireExtension("SPV_AMD_shader_ballot");
    op = amd;
  } else {
    body.capabilities.require(Capability::GroupNonUniformArithmetic);
  }
  return writePlain(body, instr, op, {subgroup(body), operation});
}

Value countBallot(Body &body, const IntrinsicInstr &instr, GroupOperation operation) {
  return writePlain(body, instr, Op::GroupNonUniformBallotBitCount, {subgroup(body), operation});
}

Value swapInQuad(Body &body, const IntrinsicInstr &instr, uint32_t direction) {
  return body.op(Op::GroupNonUniformQuadSwap, body.typeOf(instr),
                 {subgroup(body), body.src(instr, 0), body.uint(direction)});
}

Value writeRotate(Body &body, const IntrinsicInstr &instr) {
  Args args{subgroup(body), body.src(instr, 0), body.src(instr, 1)};
  if (uint32_t cluster = instr.attr(Attr::ClusterSize))
    args.push_back(body.uint(cluster));
  return body.op(Op::GroupNonUniformRotateKHR, body.typeOf(instr), args);
}

/// A swizzle's mask follows the sources, as a vector of `fields` numbers of `fieldBits` each.
Value writeAmdBallot(Body &body, const IntrinsicInstr &instr, spv::AmdShaderBallot which,
                     unsigned fields = 0, unsigned fieldBits = 0) {
  Args args;
  for (const Use &use : instr.srcs())
    args.push_back(body.src(use));
  llvm::SmallVector<uint64_t, 4> mask;
  for (unsigned i = 0; i < fields; ++i)
    mask.push_back(instr.attr(Attr::SwizzleMask) >> (i * fieldBits) & ((1U << fieldBits) - 1));
  if (fields)
    args.push_back(body.constant(kUint.withComponents(fields), mask));
  return body.extended("SPV_AMD_shader_ballot", which, body.typeOf(instr), args);
}

} // namespace

Written writeSubgroupIntrinsic(Body &body, const IntrinsicInstr &instr) {
  using enum Intrinsic;
  using enum GroupOperation;
  using enum spv::AmdShaderBallot;
  if (Op op = groupOpcode(instr.op()); op != Op::Nop)
    return writeGroupOp(body, instr, op);
  switch (instr.op()) {
  case ballot_bit_count_reduce: return countBallot(body, instr, Reduce);
  case ballot_bit_count_inclusive: return countBallot(body, instr, InclusiveScan);
  case ballot_bit_count_exclusive: return countBallot(body, instr, ExclusiveScan);
  case reduce: return writeReduction(body, instr, Reduce);
  case inclusive_scan: return writeReduction(body, instr, InclusiveScan);
  case exclusive_scan: return writeReduction(body, instr, ExclusiveScan);
  case partitioned_reduce: return writeReduction(body, instr, PartitionedReduceEXT);
  case partitioned_inclusive_scan: return writeReduction(body, instr, PartitionedInclusiveScanEXT);
  case partitioned_exclusive_scan: return writeReduction(body, instr, PartitionedExclusiveScanEXT);
  case rotate: return writeRotate(body, instr);
  case quad_swap_horizontal: return swapInQuad(body, instr, 0);
  case quad_swap_vertical: return swapInQuad(body, instr, 1);
  case quad_swap_diagonal: return swapInQuad(body, instr, 2);
  case quad_swizzle_amd: return writeAmdBallot(body, instr, SwizzleInvocationsAMD, 4, 2);
  case masked_swizzle_amd: return writeAmdBallot(body, instr, SwizzleInvocationsMaskedAMD, 3, 5);
  case write_invocation_amd: return writeAmdBallot(body, instr, WriteInvocationAMD);
  case mbcnt_amd: return writeAmdBallot(body, instr, MbcntAMD);
  default: return std::nullopt;
  }
}

} // namespace spirnir::emit
