// What the writer and the reader of binary IR agree on. docs/binary-format.md describes the format.
//
// Stored files are a promise. Enumerators and ops are stored by their numbers, so those only ever
// grow at the end, as do the lists here and in Records.h.
#pragma once

#include "spirnir/Shader.h"

#include <llvm/Support/Endian.h>

#include <array>
#include <bit>

namespace spirnir::binary {

/// As in PNG, the first byte is no text, and the rest shows when line ends were rewritten.
inline constexpr std::string_view kMagic = "\x89NIR\r\n";
inline constexpr uint16_t kVersion = 1;

struct Header {
  char magic[kMagic.size()];
  llvm::support::ulittle16_t version;
  llvm::support::ulittle32_t payloadBytes;
  llvm::support::ulittle64_t checksum; ///< XXH3 of the payload.
};

/// What a payload holds besides the shader's meaning.
enum class Detail : uint8_t { None, EntryPointName, NamesAndPositions };

/// The first byte of each item of a function's body. Blocks are implied. The reader's time goes to
/// mispredicted branches, so the commonest instructions have tags that settle all their fields.
enum class Tag : uint8_t {
  End,        ///< Of a construct, or of the function.
  SecondList, ///< The else branch or the continue construct starts.
  If,
  Loop,
  Jump,
  Alu1, ///< With one source, and so on.
  Alu2,
  Alu3,
  Alu4,
  Word, ///< A constant of one 32-bit component.
  Constant,
  Undef,
  Phi,
  DerefVar,
  DerefArray,
  DerefStruct,
  DerefCast,
  DerefPtrAsArray,
  Load,  ///< A load_deref with no alignment or scope.
  Store, ///< Likewise.
  Intrinsic,
  SystemValue,
  Tex,
  Call,
  Closure,
};
/// Added to an instruction's tag when its flags follow.
inline constexpr uint8_t kHasFlags = 0x80;

/// An ALU source is its distance, above four bits for each lane of its swizzle. They stand in the
/// order x, z, y, w, from which one shift gives each its own byte.
inline constexpr unsigned kSwizzleBits = 16;
inline uint32_t packSwizzle(Swizzle swizzle) {
  auto bytes = std::bit_cast<uint32_t>(swizzle);
  return (bytes | bytes >> 12) & 0x7777;
}
inline Swizzle unpackSwizzle(uint64_t stored) {
  auto nibbles = static_cast<uint32_t>(stored & 0xffff);
  return std::bit_cast<Swizzle>((nibbles | nibbles << 12) & 0x07070707);
}

/// A reference to a type or a constant is one of these, or else counts on from them. A definition
/// is followed by another reference.
inline constexpr uint32_t kDefinitionFollows = 0, kAbsent = 1, kFirstReference = 2;
/// Types that are numbers need no definition: there are so many references for them, first.
inline constexpr uint32_t kNumBasicTypes = 256;

/// Bit sizes by their codes. The first is of an instruction with no result.
inline constexpr uint8_t kBitSizes[] = {0, 1, 8, 16, 32, 64};
constexpr unsigned bitSizeCode(unsigned bitSize) {
  return bitSize < 8 ? bitSize : std::countr_zero(bitSize) - 1;
}

/// Two bits for the components and two for the size, then the kind.
inline uint32_t basicTypeNumber(const Type *type) {
  unsigned size = std::max(bitSizeCode(type->bitSize()), 2U) - 2;
  return static_cast<unsigned>(type->scalarKind()) << 4 | size << 2 | (type->numComponents() - 1);
}

/// The intrinsics that load system values stand among the others, and a new built-in adds one. So
/// they are stored by their built-ins, and the others are counted without them.
struct IntrinsicNumbers {
  static constexpr size_t kCount = std::size(EnumNames<Intrinsic>::all);
  struct Stored {
    Tag tag = Tag::Intrinsic;
    uint16_t number = 0;
  };

  constexpr IntrinsicNumbers() {
#define SPIRNIR_INTRINSIC(id, ...)                                                                 \
  stored[static_cast<size_t>(Intrinsic::id)].number = numPlain;                                    \
  plain[numPlain++] = Intrinsic::id;
#define SPIRNIR_SYSTEM_VALUE(id, builtIn, ...)                                                     \
  stored[static_cast<size_t>(Intrinsic::id)] = {Tag::SystemValue,                                  \
                                                static_cast<uint16_t>(BuiltIn::builtIn)};
#include "spirnir/Intrinsics.def"
  }

  std::array<Stored, kCount> stored{};
  std::array<Intrinsic, kCount> plain{};
  uint16_t numPlain = 0;
};
inline constexpr IntrinsicNumbers kIntrinsicNumbers;

} // namespace spirnir::binary
