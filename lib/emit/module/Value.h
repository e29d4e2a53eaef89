// SSA values as SPIR-V sees them: with a type.
#pragma once

#include "spirnir/Type.h"

namespace spirnir::emit {

/// How the bits of a value are typed. It starts as ScalarKind does.
enum class Kind : uint8_t {
  Bool,
  Int,
  Uint,
  Float,
  BFloat,
  FloatE4M3,
  FloatE5M2,
  Halves, ///< 64 bits as two 32-bit components: an address, in a module without Int64.
  Pointer,
  // These leave a choice, and no written value has them.
  Integer, ///< Int or Uint.
  Any,
};

inline Kind kindOf(ScalarKind kind) { return static_cast<Kind>(kind); }
inline bool isInteger(Kind kind) { return kind == Kind::Int || kind == Kind::Uint; }
inline bool isOpen(Kind kind) { return kind >= Kind::Integer; }

struct ValueType {
  Kind kind = Kind::Any;
  uint8_t bitSize = 0;
  uint8_t components = 1; ///< Five are written as an array.
  /// Of a pointer, which is untyped if it has no pointee.
  Mode mode = Mode::FunctionTemp;
  const Type *pointee = nullptr;

  constexpr ValueType(Kind kind = Kind::Any, unsigned bitSize = 0, unsigned components = 1)
      : kind(kind), bitSize(static_cast<uint8_t>(bitSize)),
        components(static_cast<uint8_t>(components)) {}
  static ValueType pointer(Mode mode, const Type *pointee) {
    ValueType type(Kind::Pointer, 64);
    type.mode = mode;
    type.pointee = pointee;
    return type;
  }

  bool isPointer() const { return kind == Kind::Pointer; }
  bool isLogicalPointer() const { return isPointer() && mode != Mode::Global; }
  /// Whether it has 8 or 16 bits, for which a module may have only the storage capabilities.
  bool isSmall() const { return bitSize == 8 || bitSize == 16; }
  ValueType as(Kind other) const { return {other, bitSize, components}; }
  ValueType withBitSize(unsigned bits) const { return {kind, bits, components}; }
  ValueType withComponents(unsigned count) const { return {kind, bitSize, count}; }
  ValueType scalar() const { return withComponents(1); }
  /// What comparing two such values gives.
  ValueType booleans() const { return {Kind::Bool, 1, components}; }

  bool operator==(const ValueType &) const = default;
};

inline constexpr ValueType kBool(Kind::Bool, 1), kUint(Kind::Uint, 32),
    kUintPair(Kind::Uint, 32, 2);

struct Value {
  uint32_t id = 0; ///< 0 while it is not written.
  bool isConstant = false;
  ValueType type;
};

} // namespace spirnir::emit
