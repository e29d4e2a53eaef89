// The words that the op tables are written in, and how a row becomes a table entry.
#pragma once

#include "ir/OpTraits.h"

#include <initializer_list>

/// Turns a column in parentheses into a list in braces.
#define SPIRNIR_BRACED(...) {__VA_ARGS__}

namespace spirnir::rows {

// NOLINTBEGIN(readability-identifier-naming)
using Kind = Operand::Kind;
inline constexpr uint8_t kFree = Operand::kFree;

#define SIZED(id, kind, bits)                                                                      \
  inline constexpr Operand id{kind, bits}, id##x1{kind, bits, 1}, id##x2{kind, bits, 2},           \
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

inline constexpr Operand Void{}, Ptr{Kind::Deref, 64, 1}, Any{Kind::Bits, kFree, kFree};
inline constexpr Operand AnyU{Kind::Uint, kFree, 1}, AnyF{Kind::Float, kFree, 1};

inline constexpr bool Plain = false, Commutative = true;
inline constexpr unsigned Effect = 0, Reads = 1, Pure = 3, Across = 4, Lowered = 8;

/// The empty set of any kind of trait.
inline constexpr struct {
  template <class E> constexpr operator Flags<E>() const { return {}; }
  constexpr Flags<IntrinsicTrait> operator|(Flags<IntrinsicTrait> other) const { return other; }
} None;

constexpr Flags<IntrinsicTrait> operator|(IntrinsicTrait trait, Flags<IntrinsicTrait> others) {
  return others | trait;
}
constexpr Flags<IntrinsicTrait> sharedBy(Scope scope) {
  return scope >= Scope::Subgroup ? IntrinsicTrait::LikeSources : Flags<IntrinsicTrait>();
}

/// `Query` asks only for a size or a place.
inline constexpr Flags<MemoryUse> Query, Read = MemoryUse::Read, Write = MemoryUse::Write,
                                         Update = Read | Write, Atomic = MemoryUse::Atomic;

/// The column `memory`.
struct Memory {
  Flags<MemoryUse> derefs[IntrinsicInfo::kMaxSrcs];
  unsigned numDerefs = 0;
  std::optional<Mode> mode;
  Flags<MemoryUse> uses;
  uint8_t address = IntrinsicTraits::kNoAddress;
};
inline constexpr Memory NoMemory{};
/// What it does through each of its derefs, in order.
template <class... Uses> constexpr Memory Via(Uses... uses) {
  return {{uses...}, sizeof...(uses), {}, {}};
}
/// In memory that no source leads to.
constexpr Memory In(Mode mode, Flags<MemoryUse> uses) { return {{}, 0, mode, uses}; }
/// At the index, address or offset in the given source.
constexpr Memory At(Mode mode, uint8_t source, Flags<MemoryUse> uses) {
  return {{}, 0, mode, uses, source};
}
/// Likewise, in the kind of buffer that its attribute `mode` names.
constexpr Memory AtBuffer(uint8_t source, Flags<MemoryUse> uses) {
  return {{}, 0, {}, uses, source};
}
// NOLINTEND(readability-identifier-naming)

constexpr Flags<Stage> stagesOf(std::string_view letters) {
  constexpr std::string_view kLetterOfEachStage = "VCEGFKTMRAHSILO";
  Flags<Stage> stages;
  for (char letter : letters == "*" ? kLetterOfEachStage : letters)
    stages |= static_cast<Stage>(kLetterOfEachStage.find(letter));
  return stages.has(Stage::Compute) ? stages | Stage::Kernel : stages;
}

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

/// Not constexpr, so that a row which gets here does not compile.
inline void rowNeedsOneUseForEachDeref() {}

constexpr IntrinsicTraits intrinsicTraits(std::initializer_list<Operand> srcs,
                                          std::string_view stages, const Memory &memory,
                                          Flags<IntrinsicTrait> flags) {
  IntrinsicTraits entry{flags, stagesOf(stages), {}, memory.mode, memory.uses, memory.address};
  unsigned position = 0, derefs = 0;
  for (Operand src : srcs) {
    if (src.kind == Kind::Deref)
      entry.srcUses[position] = memory.derefs[derefs++];
    else if (position == memory.address)
      entry.srcUses[position] = memory.uses;
    ++position;
  }
  if (derefs != memory.numDerefs)
    rowNeedsOneUseForEachDeref();
  return entry;
}

} // namespace spirnir::rows
