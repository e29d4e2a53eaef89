// The ALU ops and intrinsics, and what their tables say about each.
#pragma once

#include "spirnir/Enums.h"

namespace spirnir {

// Ops are spelt as in NIR and in the text form.
// NOLINTBEGIN(readability-identifier-naming)
enum class AluOp : uint8_t {
#define SPIRNIR_ALU(id, ...) id,
#include "spirnir/AluOps.def"
};
enum class Intrinsic : uint16_t {
#define SPIRNIR_INTRINSIC(id, ...) id,
#include "spirnir/Intrinsics.def"
};
// NOLINTEND(readability-identifier-naming)

template <> struct EnumNames<AluOp> {
  static constexpr std::string_view all[] = {
#define SPIRNIR_ALU(id, ...) #id,
#include "spirnir/AluOps.def"
  };
};
template <> struct EnumNames<Intrinsic> {
  static constexpr std::string_view all[] = {
#define SPIRNIR_INTRINSIC(id, ...) #id,
#include "spirnir/Intrinsics.def"
  };
};

/// A constant word that an intrinsic carries.
enum class Attr : uint8_t {
#define SPIRNIR_ATTR(id, ...) id,
#include "spirnir/Attrs.def"
};
template <> struct EnumNames<Attr> {
  static constexpr std::string_view all[] = {
#define SPIRNIR_ATTR(id, text, ...) text,
#include "spirnir/Attrs.def"
  };
};

/// How an attribute's word is read.
struct AttrInfo {
  enum class Kind : uint8_t { Number, ComponentMask, Enumerator, FlagSet };
  Kind kind;
  std::span<const std::string_view> names; ///< Of the enumerators or the bits.
};

/// What an op asks of a source, or gives as its result.
struct Operand {
  enum class Kind : uint8_t { Void, Bits, Bool, Int, Uint, Float, Deref };
  /// A size or count that all such operands of one instruction have in common.
  static constexpr uint8_t kShared = 0;
  /// A size or count that the op leaves open.
  static constexpr uint8_t kFree = 255;

  Kind kind = Kind::Void;
  uint8_t bitSize = kShared;
  uint8_t components = kShared;
};

struct AluInfo {
  Operand result;
  Operand srcs[4];
  uint8_t numSrcs;
  bool commutative; ///< In the first two sources.
};

struct IntrinsicInfo {
  static constexpr unsigned kMaxSrcs = 16, kMaxAttrs = 10;

  Operand result;
  Operand srcs[kMaxSrcs];
  Attr attrs[kMaxAttrs];
  uint8_t numSrcs;
  uint8_t numAttrs;
  bool canEliminate; ///< It has no effect, unless its access is volatile.
  bool canReorder;   ///< Its result depends on its sources alone.
  bool convergent;   ///< Other invocations take part: it must not cross control flow.
  bool lowered;      ///< Only a lowering pass makes it.
};

namespace detail {
SPIRNIR_API extern const AluInfo kAluInfos[];
SPIRNIR_API extern const IntrinsicInfo kIntrinsicInfos[];
} // namespace detail

inline const AluInfo &info(AluOp op) { return detail::kAluInfos[static_cast<size_t>(op)]; }
inline const IntrinsicInfo &info(Intrinsic op) {
  return detail::kIntrinsicInfos[static_cast<size_t>(op)];
}
SPIRNIR_API const AttrInfo &info(Attr attr);

/// How many literals an execution mode takes.
SPIRNIR_API unsigned numOperands(ExecutionMode mode);

/// The op that converts between two of Int, Uint and Float, to the given bit size. Between
/// integers, the source's signedness decides. Empty when no float has that size.
SPIRNIR_API std::optional<AluOp> conversionOp(ScalarKind from, ScalarKind to, unsigned bitSize);

} // namespace spirnir
