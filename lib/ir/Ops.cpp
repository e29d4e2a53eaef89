#include "spirnir/Ops.h"

#include <initializer_list>

namespace spirnir {
namespace {

// The words that the tables are written in.
// NOLINTBEGIN(readability-identifier-naming)
using Kind = Operand::Kind;
constexpr uint8_t kFree = Operand::kFree;

#define SIZED(id, kind, bits)                                                                      \
  [[maybe_unused]] constexpr Operand id{kind, bits}, id##x1{kind, bits, 1}, id##x2{kind, bits, 2}, \
      id##x3{kind, bits, 3}, id##x4{kind, bits, 4}, id##xN{kind, bits, kFree};
#define OPERANDS(id, kind)                                                                         \
  SIZED(id, kind, Operand::kShared)                                                                \
  SIZED(id##8, kind, 8) SIZED(id##16, kind, 16) SIZED(id##32, kind, 32) SIZED(id##64, kind, 64)
OPERANDS(X, Kind::Bits)
OPERANDS(I, Kind::Int)
OPERANDS(U, Kind::Uint)
OPERANDS(F, Kind::Float)
SIZED(B, Kind::Bool, 1)
#undef OPERANDS
#undef SIZED

constexpr Operand Void{}, Ptr{Kind::Deref, 64, 1}, Any{Kind::Bits, kFree, kFree};
[[maybe_unused]] constexpr Operand AnyU{Kind::Uint, kFree, 1}, AnyF{Kind::Float, kFree, 1};

constexpr bool Plain = false, Commutative = true;
[[maybe_unused]] constexpr unsigned Effect = 0, Reads = 1, Pure = 3, Across = 4, Lowered = 8;

constexpr AttrInfo number{AttrInfo::Kind::Number, {}};
constexpr AttrInfo componentMask{AttrInfo::Kind::ComponentMask, {}};
template <class E> constexpr AttrInfo enumerator{AttrInfo::Kind::Enumerator, EnumNames<E>::all};
template <class E> constexpr AttrInfo flagSet{AttrInfo::Kind::FlagSet, EnumNames<E>::all};
// NOLINTEND(readability-identifier-naming)

constexpr AluInfo aluInfo(Operand result, std::initializer_list<Operand> srcs, bool commutative) {
  AluInfo entry{result, {}, 0, commutative};
  for (Operand src : srcs)
    entry.srcs[entry.numSrcs++] = src;
  return entry;
}

constexpr IntrinsicInfo intrinsicInfo(Operand result, std::initializer_list<Operand> srcs,
                                      std::initializer_list<Attr> attrs, unsigned properties) {
  IntrinsicInfo entry{};
  entry.result = result;
  for (Operand src : srcs)
    entry.srcs[entry.numSrcs++] = src;
  for (Attr attr : attrs)
    entry.attrs[entry.numAttrs++] = attr;
  entry.canEliminate = properties & Reads;
  entry.canReorder = (properties & Pure) == Pure;
  entry.convergent = properties & Across;
  entry.lowered = properties & Lowered;
  return entry;
}

} // namespace

#define BRACED(...) {__VA_ARGS__}

constinit const AluInfo detail::kAluInfos[] = {
#define SPIRNIR_ALU(id, result, srcs, properties, doc) aluInfo(result, BRACED srcs, properties),
#include "spirnir/AluOps.def"
};

constinit const IntrinsicInfo detail::kIntrinsicInfos[] = {
#define SPIRNIR_INTRINSIC(id, result, srcs, attrs, properties, doc)                                \
  [] {                                                                                             \
    using enum Attr;                                                                               \
    return intrinsicInfo(result, BRACED srcs, BRACED attrs, properties);                           \
  }(),
#include "spirnir/Intrinsics.def"
};

const AttrInfo &info(Attr attr) {
  static constexpr AttrInfo kInfos[] = {
#define SPIRNIR_ATTR(id, text, reading) reading,
#include "spirnir/Attrs.def"
  };
  return kInfos[static_cast<size_t>(attr)];
}

unsigned numOperands(ExecutionMode mode) {
  static constexpr uint8_t kCounts[] = {
#define SPIRNIR_EXECUTION_MODE(id, operands, stages) operands,
#include "spirnir/ExecutionModes.def"
  };
  return kCounts[static_cast<size_t>(mode)];
}

std::optional<AluOp> conversionOp(ScalarKind from, ScalarKind to, unsigned bitSize) {
  using enum AluOp;
  // By the source's kind, then the result's, then its size: 8, 16, 32 or 64.
  static constexpr AluOp kOps[3][3][4] = {
      {{i2i8, i2i16, i2i32, i2i64}, {i2i8, i2i16, i2i32, i2i64}, {mov, i2f16, i2f32, i2f64}},
      {{u2u8, u2u16, u2u32, u2u64}, {u2u8, u2u16, u2u32, u2u64}, {mov, u2f16, u2f32, u2f64}},
      {{f2i8, f2i16, f2i32, f2i64}, {f2u8, f2u16, f2u32, f2u64}, {mov, f2f16, f2f32, f2f64}}};
  auto row = [](ScalarKind kind) {
    return kind == ScalarKind::Float ? 2 : kind != ScalarKind::Int;
  };
  AluOp op = kOps[row(from)][row(to)][bitSize == 64 ? 3 : bitSize / 16];
  return op == mov ? std::nullopt : std::optional(op);
}

} // namespace spirnir
