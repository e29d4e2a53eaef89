#include "spirnir/Ops.h"
#include "ir/OpRows.h"

namespace spirnir {
namespace {

// NOLINTBEGIN(readability-identifier-naming)
constexpr AttrInfo number{AttrInfo::Kind::Number, {}};
constexpr AttrInfo componentMask{AttrInfo::Kind::ComponentMask, {}};
template <class E> constexpr AttrInfo enumerator{AttrInfo::Kind::Enumerator, EnumNames<E>::all};
template <class E> constexpr AttrInfo flagSet{AttrInfo::Kind::FlagSet, EnumNames<E>::all};
// NOLINTEND(readability-identifier-naming)

} // namespace

constinit const AluInfo detail::kAluInfos[] = {
#define SPIRNIR_ALU(id, result, srcs, properties, doc)                                             \
  [] {                                                                                             \
    using namespace rows;                                                                          \
    return aluInfo(result, SPIRNIR_BRACED srcs, properties);                                       \
  }(),
#include "spirnir/AluOps.def"
};

constinit const Flags<AluTrait> detail::kAluTraits[] = {
#define SPIRNIR_ALU_ROW(id, result, srcs, properties, traits, ...)                                 \
  []() -> Flags<AluTrait> {                                                                        \
    using rows::None;                                                                              \
    using enum AluTrait;                                                                           \
    return traits;                                                                                 \
  }(),
#include "spirnir/AluOps.def"
};

constinit const IntrinsicInfo detail::kIntrinsicInfos[] = {
#define SPIRNIR_INTRINSIC(id, result, srcs, attrs, properties, doc)                                \
  [] {                                                                                             \
    using namespace rows;                                                                          \
    using enum Attr;                                                                               \
    return intrinsicInfo(result, SPIRNIR_BRACED srcs, SPIRNIR_BRACED attrs, properties);           \
  }(),
#include "spirnir/Intrinsics.def"
};

constinit const IntrinsicTraits detail::kIntrinsicTraits[] = {
#define SPIRNIR_INTRINSIC_ROW(id, result, srcs, attrs, properties, stages, memory, traits, doc)    \
  [] {                                                                                             \
    using namespace rows;                                                                          \
    Memory reached = [] {                                                                          \
      using enum Mode;                                                                             \
      return memory;                                                                               \
    }();                                                                                           \
    using enum IntrinsicTrait;                                                                     \
    return intrinsicTraits(SPIRNIR_BRACED srcs, stages, reached, traits);                          \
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
