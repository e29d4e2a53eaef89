// lower_subgroups: builds the subgroup operations that the target lacks from `ballot` and
// `shuffle`, and cuts the values of those that it has down to scalars of 32 bits. What this builds
// itself goes through the same steps.
#include "analysis/Components.h"
#include "ir/Evaluate.h"
#include "passes/lower/Rewrite.h"
#include "passes/lower/target/Ballots.h"
#include "passes/lower/target/TargetPasses.h"
#include "support/Failure.h"

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

using enum Intrinsic;

constexpr uint32_t kLargestSubgroup = 128;

bool isReduction(const IntrinsicInstr &instr) {
  return info(instr.op()).convergent && instr.hasAttr(Attr::AluOp) && instr.hasResult();
}

/// Whether each component of the result is that of the first source, in some invocation.
bool movesBits(const IntrinsicInstr &instr) {
  const IntrinsicInfo &entry = info(instr.op());
  return entry.convergent && entry.result.kind == Operand::Kind::Bits && entry.numSrcs > 0 &&
         entry.srcs[0].kind == Operand::Kind::Bits && !isReduction(instr);
}

class SubgroupLowering {
public:
  SubgroupLowering(Builder &builder, const TargetOptions &options, uint32_t size)
      : builder_(builder), options_(options), size_(size),
        largest_(size                 ? size
                 : options.ballotBits ? std::max(options.ballotBits, 32U)
                                      : kLargestSubgroup),
        ballots_(builder, std::min((largest_ + 31) / 32, 4U), size) {}

  /// Null if it stays as it is.
  Instr *lower(IntrinsicInstr &instr) {
    if (instr.op() == load_subgroup_size && size_ && instr.numComponents() == 1)
      return builder_.immInt(size_, instr.bitSize());
    Instr *result = options_.ballotBits ? lowerBallot(instr) : nullptr;
    if (!result && options_.reductionsFromShuffles && isReduction(instr))
      result = lowerReduction(instr);
    if (Instr *lane = !result && options_.onlyPlainShuffles ? laneReadBy(instr) : nullptr)
      result = shuffled(instr.src(0), lane);
    if (!result && (instr.op() == vote_ieq || instr.op() == vote_feq))
      result = lowerEquality(instr);
    return result ? result : narrow(instr);
  }

private:
  Instr *next(Instr *lane) { return builder_.iadd(lane, builder_.immInt(1)); }

  Instr *lowerBallot(const IntrinsicInstr &instr) {
    switch (instr.op()) {
    case ballot:
      return largest_ < kLargestSubgroup ? ballots_.join(ballots_.of(instr.src(0))) : nullptr;
    case elect: {
      Instr *first = ballots_.lowest(ballots_.of(builder_.immBool(true)));
      return builder_.ieq(first, ballots_.invocation());
    }
    case inverse_ballot: {
      Instr *lane = ballots_.invocation();
      return ballots_.test(ballots_.split(instr.src(0)), lane);
    }
    case ballot_bitfield_extract: return ballots_.test(ballots_.split(instr.src(0)), instr.src(1));
    case ballot_bit_count_reduce: return ballots_.count(bitsBelow(instr, ballots_.size()));
    case ballot_bit_count_inclusive:
      return ballots_.count(bitsBelow(instr, next(ballots_.invocation())));
    case ballot_bit_count_exclusive: return ballots_.count(bitsBelow(instr, ballots_.invocation()));
    case ballot_find_lsb: return ballots_.lowest(ballots_.split(instr.src(0)));
    case ballot_find_msb: return ballots_.highest(bitsBelow(instr, ballots_.size()));
    default:
      return instr.bitSize() == 32 && instr.numComponents() == 4 ? lowerMask(instr.op()) : nullptr;
    }
  }

  Ballots::Words bitsBelow(const IntrinsicInstr &instr, Instr *end) {
    Ballots::Words words = ballots_.split(instr.src(0));
    return ballots_.both(words, ballots_.range(nullptr, end));
  }

  Instr *lowerMask(Intrinsic op) {
    bool lower = op == load_subgroup_lt_mask || op == load_subgroup_le_mask;
    bool higher = op == load_subgroup_gt_mask || op == load_subgroup_ge_mask;
    if (!lower && !higher && op != load_subgroup_eq_mask)
      return nullptr;
    Instr *lane = ballots_.invocation(), *after = next(lane);
    Instr *first = lower ? nullptr : op == load_subgroup_gt_mask ? after : lane;
    Instr *end = higher ? ballots_.size() : op == load_subgroup_lt_mask ? lane : after;
    return ballots_.join(ballots_.range(first, end));
  }

  /// For a shuffle that names its source in some other way than by its index.
  Instr *laneReadBy(const IntrinsicInstr &instr) {
    auto with = [&](AluOp op, Instr *operand) {
      return builder_.alu(op, {ballots_.invocation(), operand});
    };
    switch (instr.op()) {
    case shuffle_xor: return with(AluOp::ixor, instr.src(1));
    case shuffle_up: return with(AluOp::isub, instr.src(1));
    case shuffle_down: return with(AluOp::iadd, instr.src(1));
    case quad_swap_horizontal: return with(AluOp::ixor, builder_.immInt(1));
    case quad_swap_vertical: return with(AluOp::ixor, builder_.immInt(2));
    case quad_swap_diagonal: return with(AluOp::ixor, builder_.immInt(3));
    case quad_broadcast: return builder_.ior(with(AluOp::iand, builder_.immInt(~3U)), instr.src(1));
    case rotate: {
      uint32_t cluster = instr.attr(Attr::ClusterSize);
      Instr *size = cluster ? builder_.immInt(cluster) : ballots_.size();
      Instr *mask = builder_.isub(size, builder_.immInt(1));
      Instr *within = builder_.iand(with(AluOp::iadd, instr.src(1)), mask);
      return builder_.ior(with(AluOp::iand, builder_.inot(mask)), within);
    }
    default: return nullptr;
    }
  }

  Instr *narrowed(IntrinsicInstr *built) {
    Instr *result = narrow(*built);
    if (result)
      built->erase();
    return result ? result : built;
  }
  Instr *shuffled(Instr *value, Instr *lane) {
    return narrowed(builder_.intrinsic(shuffle, {value, lane}));
  }

  // Any invocations may be inactive, so each finds the nearest one before it that takes part. Each
  // round then adds in what that one has gathered, and goes on to the one that it had found, which
  // doubles the stretch. No shuffle reads an inactive invocation.
  Instr *lowerReduction(const IntrinsicInstr &instr) {
    auto op = instr.attr<AluOp>(Attr::AluOp);
    uint32_t cluster = instr.attr(Attr::ClusterSize);
    Instr *lane = ballots_.invocation(), *zero = builder_.immInt(0);
    Ballots::Words members = ballots_.of(builder_.immBool(true));
    if (instr.numSrcs() > 1)
      members = ballots_.both(members, ballots_.split(instr.src(1)));
    if (cluster != 0 && cluster < largest_) {
      Instr *first = builder_.iand(lane, builder_.immInt(~(cluster - 1)));
      members = ballots_.both(
          members, ballots_.range(first, builder_.iadd(first, builder_.immInt(cluster))));
    }
    Instr *before = ballots_.highest(ballots_.both(members, ballots_.range(nullptr, lane)));
    Instr *isFirst = builder_.ilt(before, zero), *neighbour = builder_.bcsel(isFirst, lane, before);

    Instr *total = instr.src(0), *done = isFirst, *source = neighbour;
    uint32_t span = std::min(cluster ? cluster : largest_, largest_);
    for (uint32_t covered = 1; covered < span; covered *= 2) {
      Instr *sum = builder_.alu(op, {shuffled(total, source), total});
      sum->setFlags(instr.flags());
      total = builder_.bcsel(done, total, sum);
      if (covered * 2 < span) {
        before = shuffled(before, source);
        done = builder_.ilt(before, zero);
        source = builder_.bcsel(done, lane, before);
      }
    }
    if (instr.op() == reduce || instr.op() == partitioned_reduce)
      return shuffled(total, ballots_.highest(members));
    if (instr.op() == inclusive_scan || instr.op() == partitioned_inclusive_scan)
      return total;
    Instr *identity = builder_.immInt(identityOf(op, instr.bitSize()), instr.bitSize());
    return builder_.bcsel(isFirst, identity, shuffled(total, neighbour));
  }

  Instr *lowerEquality(const IntrinsicInstr &instr) {
    Instr *value = instr.src(0);
    if (!(options_.scalarSubgroups && value->numComponents() > 1) &&
        !(options_.wordSubgroups && value->bitSize() != 32))
      return nullptr;
    Instr *first = narrowed(builder_.intrinsic(read_first_invocation, {value}));
    AluSrc same = instr.op() == vote_feq  ? builder_.feq(value, first)
                  : value->bitSize() == 1 ? builder_.inot(builder_.ixor(value, first))
                                          : builder_.ieq(value, first);
    AluSrc all = same[0];
    for (unsigned i = 1; i < value->numComponents(); ++i)
      all = builder_.iand(all, same[i]);
    return builder_.intrinsic(vote_all, {builder_.materialize(all)});
  }

  /// The same op on other data: `convert` makes that of each source of the result's shape.
  template <class Convert>
  IntrinsicInstr *repeat(const IntrinsicInstr &instr, unsigned bitSize, unsigned count,
                         Convert convert) {
    llvm::SmallVector<Instr *, 3> srcs;
    for (const Use &use : instr.srcs())
      srcs.push_back(info(instr.op()).srcs[use.position()].kind == Operand::Kind::Bits
                         ? convert(use.value())
                         : use.value());
    IntrinsicInstr *copy = builder_.intrinsic(instr.op(), srcs, {}, bitSize, count);
    inherit(copy, &instr);
    return copy;
  }

  /// Calls itself only on smaller values, so at most twice in a row.
  Instr *narrow(const IntrinsicInstr &instr) {
    bool moves = movesBits(instr),
         resizes = moves && options_.wordSubgroups && instr.bitSize() != 32;
    unsigned count = instr.numComponents(), bitSize = instr.bitSize();
    if ((!moves && !isReduction(instr)) || count > 4)
      return nullptr;
    if (count > 1 && (options_.scalarSubgroups || resizes)) {
      AluSrc components[4];
      for (unsigned i = 0; i < count; ++i)
        components[i] = narrowed(repeat(instr, bitSize, 1, [&](Instr *value) {
          return builder_.materialize(channel(value, i));
        }));
      return builder_.vec({components, count});
    }
    if (!resizes)
      return nullptr;
    if (bitSize == 64)
      return builder_.pack_64_2x32(narrowed(
          repeat(instr, 32, 2, [&](Instr *value) { return builder_.unpack_64_2x32(value); })));
    Instr *word = repeat(instr, 32, 1, [&](Instr *value) {
      return bitSize == 1 ? builder_.b2i32(value) : builder_.u2u32(value);
    });
    return bitSize == 1 ? builder_.ine(word, builder_.immInt(0))
                        : builder_.convert(word, ScalarKind::Uint, ScalarKind::Uint, bitSize);
  }

  Builder &builder_;
  const TargetOptions &options_;
  uint32_t size_;    ///< 0 if it is not fixed.
  uint32_t largest_; ///< That it can be.
  Ballots ballots_;
};

/// Whether only the words that a ballot can fill are read, as after this pass.
bool isNarrowBallot(const IntrinsicInstr &instr, uint32_t bits) {
  return instr.op() == ballot && componentsRead(instr) >> (bits + 31) / 32 == 0;
}

} // namespace

bool lowerSubgroups(Shader &shader, const Target &target) {
  const TargetOptions &options = target.options();
  if (!options.subgroupSize && !options.ballotBits && !options.scalarSubgroups &&
      !options.wordSubgroups && !options.reductionsFromShuffles && !options.onlyPlainShuffles)
    return false;
  uint32_t size = shader.subgroupSize() ? shader.subgroupSize() : options.subgroupSize;
  if (options.subgroupSize && size != options.subgroupSize)
    fail("the shader was translated for subgroups of ", size, ", but the target's have ",
         options.subgroupSize);
  if (uint32_t bits = options.ballotBits ? std::max(options.ballotBits, 32U) : kLargestSubgroup;
      size > bits)
    fail("a subgroup of ", size, " does not fit the target's ballot of ", bits, " bits");
  bool progress = size != shader.subgroupSize();
  shader.setSubgroupSize(size);
  progress |= rewriteInstrs(shader, [&](Builder &builder, Instr *instr) {
    auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
    if (!intrinsic || isNarrowBallot(*intrinsic, size ? size : options.ballotBits))
      return false;
    Instr *result = SubgroupLowering(builder, options, size).lower(*intrinsic);
    if (result)
      replaceInstr(instr, result);
    return result != nullptr;
  });
  return checkGrowth(shader, progress);
}

} // namespace spirnir
