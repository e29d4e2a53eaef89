// The numbers in cooperative matrices and vectors, and the conversions between their types.
#pragma once

#include "interpret/ops/Ops.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir::interpret {

inline bool isFloat(const Type *scalar) { return scalar->scalarKind() >= ScalarKind::Float; }

inline __int128_t extend(uint64_t bits, const Type *scalar, bool isSigned) {
  return isSigned ? __int128_t{llvm::SignExtend64(bits, scalar->bitSize())} : __int128_t{bits};
}

inline double decode(uint64_t bits, const Type *scalar, bool isSigned) {
  return isFloat(scalar) ? decodeFloat(bits, scalar->bitSize(), scalar->scalarKind())
                         : static_cast<double>(extend(bits, scalar, isSigned));
}

inline uint64_t narrow(__int128_t value, const Type *scalar, Flags<MulAddFlag> flags) {
  const unsigned bits = scalar->bitSize();
  if (flags.has(MulAddFlag::Saturate))
    value = flags.has(MulAddFlag::SignedResult)
                ? std::clamp<__int128_t>(value, llvm::minIntN(bits), llvm::maxIntN(bits))
                : std::clamp<__int128_t>(value, 0, llvm::maxUIntN(bits));
  return static_cast<uint64_t>(value) & llvm::maxUIntN(bits);
}

inline uint64_t encode(double value, const Type *scalar, Flags<MulAddFlag> flags) {
  if (isFloat(scalar))
    return encodeFloat(value, scalar->bitSize(), scalar->scalarKind());
  Components bits{encodeFloat(value, 64)};
  ScalarKind kind = flags.has(MulAddFlag::SignedResult) ? ScalarKind::Int : ScalarKind::Uint;
  return evaluate(*conversionOp(ScalarKind::Float, kind, scalar->bitSize()), 64, 1, {&bits, 1})[0];
}

inline uint64_t convert(uint64_t bits, const Type *from, const Type *to, Flags<MulAddFlag> flags) {
  bool isSigned = flags.has(MulAddFlag::SignedA);
  if (!isFloat(from) && !isFloat(to))
    return narrow(extend(bits, from, isSigned), to, flags);
  return encode(decode(bits, from, isSigned), to, flags);
}

} // namespace spirnir::interpret
