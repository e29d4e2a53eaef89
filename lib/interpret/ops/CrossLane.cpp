// The intrinsics through which a lane sees the others: votes, ballots, shuffles, reductions and
// derivatives.
#include "interpret/ops/Ops.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace spirnir::interpret {
namespace {

using enum Intrinsic;

Components ballotOf(LaneMask mask) {
  auto [a, b, c, d] = wordsOfMask(mask);
  return {a, b, c, d};
}

/// One instruction, as one lane sees it. Each family gives nothing for an op of another.
class LaneView {
public:
  LaneView(Wave &wave, const IntrinsicInstr &instr, unsigned laneOfWave)
      : wave_(wave), instr_(instr), size_(wave.machine().grid.subgroupSize),
        lane_(laneOfWave % size_), first_(laneOfWave - lane_),
        active_(wave.active() >> first_ & lanesBelow(size_)) {}

  unsigned numActive() const { return Lanes{active_}.count(); }

  std::optional<Components> result() const {
    if (std::optional<uint64_t> number = voteOrCount())
      return Components{*number};
    if (std::optional<uint64_t> source = sourceLane())
      return active_ & laneBit(*source) ? value(*source) : valueOfInactiveLane();
    if (std::optional<LaneMask> lanes = combinedLanes())
      return combine(*lanes & active_);
    switch (instr_.op()) {
    case ballot: return ballotOf(trueLanes());
    case partition: return ballotOf(equalLanes(instr_.attr<ScalarKind>(Attr::TexelKind)) | self());
    case write_invocation_amd: return wave_.read(instr_.src(operand(2) == lane_), first_ + lane_);
    case ddx:
    case ddx_fine: return difference(lane_ & ~1U, 1);
    case ddy:
    case ddy_fine: return difference(lane_ & ~2U, 2);
    case ddx_coarse: return difference(lane_ & ~3U, 1);
    case ddy_coarse: return difference(lane_ & ~3U, 2);
    default: return std::nullopt;
    }
  }

private:
  std::optional<uint64_t> voteOrCount() const {
    switch (instr_.op()) {
    case elect: return lane_ == Lanes{active_}.first();
    case vote_all: return trueLanes() == active_;
    case vote_any: return trueLanes() != 0;
    case vote_ieq: return equalLanes(ScalarKind::Uint) == active_;
    case vote_feq: return equalLanes(ScalarKind::Float) == active_;
    case quad_vote_all: return (trueLanes() & cluster(4)) == (active_ & cluster(4));
    case quad_vote_any: return (trueLanes() & cluster(4)) != 0;
    case inverse_ballot: return (mask(0) & self()) != 0;
    case ballot_bitfield_extract: return (mask(0) & laneBit(operand(1))) != 0;
    case ballot_bit_count_reduce: return Lanes{mask(0)}.count();
    case ballot_bit_count_inclusive: return Lanes{mask(0) & lanesBelow(lane_ + 1)}.count();
    case ballot_bit_count_exclusive: return Lanes{mask(0) & lanesBelow(lane_)}.count();
    case ballot_find_lsb: return mask(0) ? Lanes{mask(0)}.first() : UINT32_MAX;
    case ballot_find_msb: return Lanes{mask(0)}.last();
    case mbcnt_amd: return Lanes{operand(0) & lanesBelow(lane_)}.count();
    default: return std::nullopt;
    }
  }

  std::optional<uint64_t> sourceLane() const {
    const uint32_t quad = lane_ & ~3U, pattern = instr_.attr(Attr::SwizzleMask);
    switch (instr_.op()) {
    case read_first_invocation: return Lanes{active_}.first();
    case read_invocation:
    case shuffle: return operand(1);
    case shuffle_xor: return lane_ ^ operand(1);
    case shuffle_up: return lane_ - operand(1);
    case shuffle_down: return lane_ + operand(1);
    case rotate: return lane_ - lane_ % clusterSize() + (lane_ + operand(1)) % clusterSize();
    case quad_broadcast: return operand(1) < 4 ? quad + operand(1) : kMaxLanes;
    case quad_swap_horizontal: return lane_ ^ 1;
    case quad_swap_vertical: return lane_ ^ 2;
    case quad_swap_diagonal: return lane_ ^ 3;
    case quad_swizzle_amd: return quad + (pattern >> lane_ % 4 * 2 & 3);
    case masked_swizzle_amd:
      return (lane_ & ~31U) | ((((lane_ & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
    default: return std::nullopt;
    }
  }

  Components valueOfInactiveLane() const {
    return instr_.hasAttr(Attr::SwizzleMask) ? Components{}
                                             : wave_.undefined(instr_, first_ + lane_);
  }

  std::optional<LaneMask> combinedLanes() const {
    switch (instr_.op()) {
    case reduce: return cluster(clusterSize());
    case inclusive_scan: return lanesBelow(lane_ + 1);
    case exclusive_scan: return lanesBelow(lane_);
    case partitioned_reduce: return mask(1);
    case partitioned_inclusive_scan: return mask(1) & lanesBelow(lane_ + 1);
    case partitioned_exclusive_scan: return mask(1) & lanesBelow(lane_);
    default: return std::nullopt;
    }
  }

  /// In the order of the lanes. The identity takes no part, which keeps a -0 or a NaN as it is.
  Components combine(LaneMask lanes) const {
    const auto op = instr_.attr<AluOp>(Attr::AluOp);
    Components total;
    total.fill(identityOf(op, instr_.bitSize()));
    for (unsigned lane : Lanes{lanes})
      total = lane == Lanes{lanes}.first() ? value(lane) : apply(op, total, value(lane));
    return total;
  }

  /// Zero where the quad lacks one of the two.
  Components difference(unsigned first, unsigned distance) const {
    LaneMask pair = laneBit(first) | laneBit(first + distance);
    return (active_ & pair) == pair ? apply(AluOp::fsub, value(first + distance), value(first))
                                    : Components{};
  }

  Components apply(AluOp op, const Components &a, const Components &b) const {
    const Instr &shape = *instr_.src(0);
    return evaluate(op, shape.bitSize(), shape.numComponents(), {{a, b}},
                    wave_.machine().floatControls);
  }

  template <class Predicate> LaneMask lanesWhere(Predicate predicate) const {
    LaneMask found = 0;
    for (unsigned lane : Lanes{active_})
      if (predicate(lane))
        found |= laneBit(lane);
    return found;
  }
  LaneMask trueLanes() const {
    return lanesWhere([&](unsigned lane) { return value(lane)[0]; });
  }
  LaneMask equalLanes(ScalarKind kind) const {
    bool isFloat = kind == ScalarKind::Float && instr_.src(0)->bitSize() >= 16;
    return lanesWhere([&](unsigned lane) {
      return apply(isFloat ? AluOp::fneu : AluOp::ine, value(lane), value(lane_)) == Components{};
    });
  }

  Components value(uint64_t lane) const { return wave_.read(instr_.src(0), first_ + lane); }
  uint64_t operand(unsigned position) const {
    return wave_.scalar(instr_.src(position), first_ + lane_);
  }
  /// A ballot, without the bits beyond the subgroup's size.
  LaneMask mask(unsigned position) const {
    Components words = wave_.read(instr_.src(position), first_ + lane_);
    return (LaneMask{words[3] << 32 | words[2]} << 64 | words[1] << 32 | words[0]) &
           lanesBelow(size_);
  }
  LaneMask self() const { return laneBit(lane_); }
  uint32_t clusterSize() const {
    uint32_t size = instr_.attr(Attr::ClusterSize);
    return size ? std::min(size, size_) : size_;
  }
  LaneMask cluster(uint32_t size) const { return lanesBelow(size) << (lane_ - lane_ % size); }

  Wave &wave_;
  const IntrinsicInstr &instr_;
  uint32_t size_;
  unsigned lane_;  ///< In its subgroup, as all lanes and masks here are.
  unsigned first_; ///< Where the subgroup starts in the wave.
  LaneMask active_;
};

} // namespace

bool runCrossLane(Wave &wave, const IntrinsicInstr &instr) {
  for (unsigned lane : Lanes{wave.active()}) {
    const LaneView view(wave, instr, lane);
    std::optional<Components> result = view.result();
    if (!result)
      return false;
    wave.machine().budget.step(view.numActive());
    wave.write(&instr, lane, *result);
  }
  return true;
}

} // namespace spirnir::interpret
