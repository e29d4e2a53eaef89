#include "interpret/code/LaneLoops.h"

#include "ir/EvaluateCommon.h"

namespace spirnir::interpret {
namespace {

/// A loop as the build's own target compiles it, and for AVX2. Only what is inlined gets the
/// second target.
template <auto Loop> struct Versions;
template <class Result, class... Args, Result (*Loop)(Args...)> struct Versions<Loop> {
#if defined(__x86_64__) && defined(__OPTIMIZE__)
  [[gnu::flatten]] static Result narrow(Args... args) { return Loop(args...); }
  [[gnu::flatten, gnu::target("avx2,fma")]] static Result wide(Args... args) {
    return Loop(args...);
  }
  static auto best() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? wide : narrow;
  }
#else
  static auto best() { return Loop; }
#endif
};

/// Reading a lane's bit from a table vectorizes where a shift by the lane would not.
constexpr Word kBitOfLane[kChunkLanes] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                          0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                          0x1000, 0x2000, 0x4000, 0x8000};

Word firstChunk(LaneMask lanes) { return static_cast<uint16_t>(lanes); }

// GCC would unroll these inner loops first, and then not vectorize them.
#define SPIRNIR_FOR_LANES_OF_CHUNK(i)                                                              \
  _Pragma("GCC unroll 4") for (size_t i = 0; i < kChunkLanes; ++i)

template <Word (*Compute)(Word, Word, Word)>
void computeRow(LaneMask lanes, Word *__restrict result, const Word *__restrict a,
                const Word *__restrict b, const Word *__restrict c) {
  for (size_t at = 0; lanes; lanes >>= kChunkLanes, at += kChunkLanes)
    if (firstChunk(lanes)) {
      SPIRNIR_FOR_LANES_OF_CHUNK(i) { result[at + i] = Compute(a[at + i], b[at + i], c[at + i]); }
    }
}

Word blend(Word chunk, size_t lane, Word chosen, Word other) {
  const Word mask = chunk & kBitOfLane[lane] ? ~Word{0} : 0;
  return (chosen & mask) | (other & ~mask);
}

void copyRow(LaneMask lanes, Word *__restrict to, const Word *__restrict from, Word keep) {
  for (; lanes; lanes >>= kChunkLanes, to += kChunkLanes, from += kChunkLanes)
    if (const Word chunk = firstChunk(lanes)) {
      SPIRNIR_FOR_LANES_OF_CHUNK(i) { to[i] = blend(chunk, i, from[i] & keep, to[i]); }
    }
}

void fillRow(LaneMask lanes, Word *__restrict to, Word value) {
  for (; lanes; lanes >>= kChunkLanes, to += kChunkLanes)
    if (const Word chunk = firstChunk(lanes)) {
      SPIRNIR_FOR_LANES_OF_CHUNK(i) { to[i] = blend(chunk, i, value, to[i]); }
    }
}

LaneMask findInRow(LaneMask lanes, const Word *row, Word value) {
  LaneMask found = 0, rest = lanes;
  for (size_t at = 0; rest; rest >>= kChunkLanes, at += kChunkLanes)
    if (firstChunk(rest)) {
      Word chunk = 0;
      SPIRNIR_FOR_LANES_OF_CHUNK(i) { chunk |= kBitOfLane[i] & -Word{row[at + i] == value}; }
      found |= LaneMask{chunk} << at;
    }
  return found & lanes;
}

// One lane of each op.
template <AluOp Op> Word computeLane(Word, Word, Word);

// NOLINTBEGIN(readability-identifier-naming, readability-static-accessed-through-instance)
#define SPIRNIR_FLOAT_OP(name, value)                                                              \
  template <> Word computeLane<AluOp::name>(Word bits, Word second, Word third) {                  \
    [[maybe_unused]] constexpr HostUnit unit;                                                      \
    [[maybe_unused]] const float a = std::bit_cast<float>(bits), b = std::bit_cast<float>(second), \
                                 c = std::bit_cast<float>(third);                                  \
    return static_cast<Word>(value);                                                               \
  }
#define SPIRNIR_INTEGER_OP(name, value)                                                            \
  template <> Word computeLane<AluOp::name>(Word a, Word b, [[maybe_unused]] Word c) {             \
    [[maybe_unused]] constexpr HostUnit single;                                                    \
    [[maybe_unused]] constexpr unsigned bitSize = 32;                                              \
    [[maybe_unused]] const auto sa = static_cast<int32_t>(a), sb = static_cast<int32_t>(b);        \
    return static_cast<Word>(value);                                                               \
  }
#include "ir/EvaluateCommon.def"
// NOLINTEND(readability-identifier-naming, readability-static-accessed-through-instance)

} // namespace

Kernel findKernel(AluOp op, FloatControls controls) {
  const AluInfo &entry = info(op);
  if ((controls.flushDenormals | controls.roundTowardZero) & 32 &&
      (entry.result.kind == Operand::Kind::Float || entry.srcs[0].kind == Operand::Kind::Float))
    return nullptr;
  switch (op) {
#define SPIRNIR_FLOAT_OP(name, value)                                                              \
  case AluOp::name: return Versions<computeRow<computeLane<AluOp::name>>>::best();
#define SPIRNIR_INTEGER_OP(name, value)                                                            \
  case AluOp::name: return Versions<computeRow<computeLane<AluOp::name>>>::best();
#include "ir/EvaluateCommon.def"
  default: return nullptr;
  }
}

RowLoops RowLoops::forThisProcessor() {
  return {Versions<copyRow>::best(), Versions<fillRow>::best(), Versions<findInRow>::best()};
}

} // namespace spirnir::interpret
