// An op falls into one of three groups by its table entry: those that reshape vectors, those that
// read floats, and the rest. Where the specification leaves a result undefined, one is chosen that
// does not depend on the host. The commonest ops are rows of EvaluateCommon.def.
#include "ir/Evaluate.h"

#include "ir/EvaluateCommon.h"
#include "ir/EvaluateMath.h"
#include "ir/WideBooleans.h"
#include "spirnir/Shader.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace spirnir {

// Here they hide the C library's functions of the same names.
using enum AluOp;

namespace {

uint64_t lowBits(uint64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

FloatFormat formatOf(ScalarKind kind, unsigned bitSize) {
  switch (kind) {
  case ScalarKind::BFloat: return kBFloat;
  case ScalarKind::FloatE4M3: return kE4M3;
  case ScalarKind::FloatE5M2: return kE5M2;
  default: return ieeeFormat(bitSize);
  }
}

FloatUnit unitOf(unsigned bitSize, FloatControls controls) {
  return {ieeeFormat(bitSize), (controls.roundTowardZero & bitSize) != 0,
          (controls.flushDenormals & bitSize) != 0};
}

/// One component of each source.
using Operands = std::array<uint64_t, 4>;

/// Of a comparison that gives a 32-bit boolean: the only ops that have no case of their own.
AluOp narrowOp(AluOp op) {
  std::optional<AluOp> narrow = narrowFormOf(op);
  assert(narrow && "every ALU op has a value");
  return narrow.value_or(mov);
}

uint64_t evaluateFloat(AluOp op, unsigned bitSize, const Operands &in, FloatControls controls) {
  const FloatUnit unit = unitOf(bitSize, controls);
  const double a = unit.decode(in[0]), b = unit.decode(in[1]), c = unit.decode(in[2]);
  const Operand result = info(op).result;
  const uint64_t bits = in[0];
  int exponent = 0;
  switch (op) {
#define SPIRNIR_FLOAT_OP(name, value)                                                              \
  case name: return value;
#include "ir/EvaluateCommon.def"
  case fmod:
  case frem: {
    // Vulkan derives both from a subtraction, so no remainder is a negative zero.
    double rest = std::fmod(a, b);
    return unit.add(rest, op == fmod && rest != 0 && (rest < 0) != (b < 0) ? b : 0);
  }
  case fpow: return unit.encode(std::pow(a, b));
  case fexp: return unit.encode(std::exp(a));
  case fexp2: return unit.encode(std::exp2(a));
  case flog: return unit.encode(std::log(a));
  case flog2: return unit.encode(std::log2(a));
  // Near a multiple of π/2, the C library can miss the last three bits of a double.
  case fsin: return unit.encode(bitSize == 64 ? static_cast<double>(sinl(a)) : std::sin(a));
  case fcos: return unit.encode(bitSize == 64 ? static_cast<double>(cosl(a)) : std::cos(a));
  case ftan: return unit.encode(bitSize == 64 ? static_cast<double>(tanl(a)) : std::tan(a));
  case fasin: return unit.encode(std::asin(a));
  case facos: return unit.encode(std::acos(a));
  case fatan: return unit.encode(std::atan(a));
  case fatan2: return unit.encode(std::atan2(a, b));
  case fsinh: return unit.encode(std::sinh(a));
  case fcosh: return unit.encode(std::cosh(a));
  case ftanh: return unit.encode(std::tanh(a));
  case fasinh: return unit.encode(std::asinh(a));
  case facosh: return unit.encode(std::acosh(a));
  case fatanh: return unit.encode(std::atanh(a));
  case fcopysign:
    return unit.flush((bits & ~unit.format.signBit()) | (in[1] & unit.format.signBit()));
  case fexp10: return unit.encode(std::pow(10.0, a));
  case fexpm1: return unit.encode(std::expm1(a));
  case flog10: return unit.encode(std::log10(a));
  case flog1p: return unit.encode(std::log1p(a));
  case fpown: return unit.encode(std::pow(a, static_cast<int32_t>(in[1])));
  case frootn: return unit.encode(math::root(a, static_cast<int32_t>(in[1])));
  case fhypot: return unit.encode(std::hypot(a, b));
  case fsinpi: return unit.encode(math::sinPi(a));
  case fcospi: return unit.encode(math::cosPi(a));
  case ferf: return unit.encode(std::erf(a));
  case ferfc: return unit.encode(math::erfc(a));
  case ftgamma: return unit.encode(math::gamma(a));
  case flgamma: return unit.encode(math::logGamma(a));
  case fremainder: return unit.encode(std::remainder(a, b));
  case fremquo: return math::lowQuotient(a, b);
  case ldexp: return unit.scale(a, static_cast<int32_t>(in[1]));
  case frexp_sig: return unit.encode(std::frexp(a, &exponent));
  case frexp_exp: std::frexp(std::isfinite(a) ? a : 0, &exponent); return exponent;
  case fquantize2f16:
    if (std::fabs(a) < 0x1p-14)
      return in[0] & kSingle.signBit();
    return unit.encode(decodeFloat(encodeFloat(a, 16), 16));

  case f2i8: return saturatingCast<int8_t>(a);
  case f2i16: return saturatingCast<int16_t>(a);
  case f2i64: return saturatingCast<int64_t>(a);
  case f2u8: return saturatingCast<uint8_t>(a);
  case f2u16: return saturatingCast<uint16_t>(a);
  case f2u64: return saturatingCast<uint64_t>(a);
  case f2f16:
  case f2f32:
  case f2f64: return unitOf(result.bitSize, controls).encode(a);
  case f2f16_rtne:
  case f2f16_rtz:
    return FloatUnit{kHalf, op == f2f16_rtz, unitOf(16, controls).flushDenormals}.encode(a);
  case f2bf: return FloatUnit{kBFloat}.encode(a);
  case f2e4m3fn: return FloatUnit{kE4M3}.encode(a);
  case f2e4m3fn_sat: return FloatUnit{.format = kE4M3, .saturate = true}.encode(a);
  case f2e5m2: return FloatUnit{kE5M2}.encode(a);
  case f2e5m2_sat: return FloatUnit{.format = kE5M2, .saturate = true}.encode(a);
  default: return -evaluateFloat(narrowOp(op), bitSize, in, controls);
  }
}

uint64_t dotOfBytes(const Operands &in, bool signedA, bool signedB) {
  auto byte = [](uint64_t word, unsigned index, bool isSigned) {
    uint64_t bits = word >> 8 * index & 0xff;
    return isSigned ? llvm::SignExtend64<8>(bits) : static_cast<int64_t>(bits);
  };
  uint64_t total = in[2];
  for (unsigned i = 0; i < 4; ++i)
    total += byte(in[0], i, signedA) * byte(in[1], i, signedB);
  return total;
}

uint64_t shiftLeft(uint64_t value, uint64_t by) { return by < 64 ? value << by : 0; }
uint64_t shiftRight(uint64_t value, uint64_t by) { return by < 64 ? value >> by : 0; }

/// The caller cuts the result to its size.
uint64_t evaluateInteger(AluOp op, unsigned bitSize, const Operands &in, FloatControls controls) {
  const auto [a, b, c, d] = in;
  const int64_t sa = llvm::SignExtend64(a, bitSize), sb = llvm::SignExtend64(b, bitSize);
  const uint64_t largest = lowBits(bitSize);
  const FloatUnit single = unitOf(32, controls);
  auto saturated = [&](__int128_t value) {
    return std::clamp<__int128_t>(value, llvm::minIntN(bitSize), llvm::maxIntN(bitSize));
  };
  switch (op) {
  case mov: return a;
#define SPIRNIR_INTEGER_OP(name, value)                                                            \
  case name: return value;
#include "ir/EvaluateCommon.def"
  case pack_64_2x32_split: return a | b << 32;
  case unpack_64_2x32_split_x: return a;
  case unpack_64_2x32_split_y: return a >> 32;
  case b2b32: return -a;
  case b2b1: return a != 0;
  case b32csel: return a ? b : c;
  case imul_high: return __int128_t{sa} * sb >> bitSize;
  case umul_high: return __uint128_t{a} * b >> bitSize;
  case ihadd: return (__int128_t{sa} + sb) >> 1;
  case uhadd: return (__uint128_t{a} + b) >> 1;
  case irhadd: return (__int128_t{sa} + sb + 1) >> 1;
  case urhadd: return (__uint128_t{a} + b + 1) >> 1;
  case uabs_isub: return sa < sb ? b - a : a - b;
  case uabs_usub: return a < b ? b - a : a - b;
  case imul24_relaxed:
  case umul24_relaxed: return a * b;
  case uadd_carry: return a > largest - b;
  case usub_borrow: return a < b;
  case iadd_sat: return saturated(__int128_t{sa} + sb);
  case isub_sat: return saturated(__int128_t{sa} - sb);
  case uadd_sat: return a > largest - b ? largest : a + b;
  case usub_sat: return a < b ? 0 : a - b;
  case sdot_4x8_iadd: return dotOfBytes(in, true, true);
  case udot_4x8_uadd: return dotOfBytes(in, false, false);
  case sudot_4x8_iadd: return dotOfBytes(in, true, false);

  case bitfield_insert: {
    uint64_t field = shiftLeft(lowBits(d), c);
    return (a & ~field) | (shiftLeft(b, c) & field);
  }
  case ibitfield_extract:
    return c ? llvm::SignExtend64(shiftRight(a, b), std::min<uint64_t>(c, 64)) : 0;
  case ubitfield_extract: return shiftRight(a, b) & lowBits(c);
  case bitfield_reverse: return llvm::reverseBits(a) >> (64 - bitSize);
  case urol: return a << b % bitSize | shiftRight(a, bitSize - b % bitSize);
  case uclz: return bitSize - llvm::bit_width(a);
  case bit_count: return llvm::popcount(a);
  case find_lsb: return a ? llvm::countr_zero(a) : -1;
  case ufind_msb: return llvm::bit_width(a) - 1;
  case ifind_msb: return llvm::bit_width(static_cast<uint64_t>(sa < 0 ? ~sa : sa)) - 1;

  case i2i8:
  case i2i16:
  case i2i32:
  case i2i64: return sa;
  case u2u8:
  case u2u16:
  case u2u32:
  case u2u64: return a;
  case i2f16:
  case i2f64: return unitOf(info(op).result.bitSize, controls).fromSigned(sa);
  case u2f16:
  case u2f64: return unitOf(info(op).result.bitSize, controls).fromInteger(a, false);
  case bf2f: return a << 16;
  case e4m3fn2f: return encodeFloat(FloatUnit{kE4M3}.decode(a), 32);
  case e5m22f16: return encodeFloat(FloatUnit{kE5M2}.decode(a), 16);
  case e5m22f: return encodeFloat(FloatUnit{kE5M2}.decode(a), 32);
  default: return -evaluateInteger(narrowOp(op), bitSize, in, controls);
  }
}

inline uint64_t evaluateComponent(AluOp op, unsigned bitSize, const Operands &in,
                                  FloatControls controls) {
  const AluInfo &entry = info(op);
  return lowBits(entry.result.bitSize == Operand::kShared ? bitSize : entry.result.bitSize) &
         (entry.srcs[0].kind == Operand::Kind::Float ? evaluateFloat(op, bitSize, in, controls)
                                                     : evaluateInteger(op, bitSize, in, controls));
}

/// The bits that stand for one component in a packed word.
uint64_t packPiece(AluOp op, uint64_t component, unsigned bits) {
  auto normalized = [&](double lowest, uint64_t steps) {
    double clamped = smaller(larger(decodeFloat(component, 32), lowest), 1);
    auto scaled = static_cast<float>(clamped * static_cast<double>(steps));
    return static_cast<int64_t>(std::nearbyint(scaled));
  };
  switch (op) {
  case pack_half_2x16: return encodeFloat(decodeFloat(component, 32), 16);
  case pack_snorm_2x16:
  case pack_snorm_4x8: return normalized(-1, lowBits(bits - 1)) & lowBits(bits);
  case pack_unorm_2x16:
  case pack_unorm_4x8: return normalized(0, lowBits(bits));
  default: return component;
  }
}

uint64_t unpackPiece(AluOp op, uint64_t piece, unsigned bits, FloatControls controls) {
  auto normalized = [](int64_t value, uint64_t steps) {
    return encodeFloat(larger(static_cast<double>(value) / static_cast<double>(steps), -1), 32);
  };
  switch (op) {
  case unpack_half_2x16: return encodeFloat(unitOf(16, controls).decode(piece), 32);
  case unpack_snorm_2x16:
  case unpack_snorm_4x8: return normalized(llvm::SignExtend64(piece, bits), lowBits(bits - 1));
  case unpack_unorm_2x16:
  case unpack_unorm_4x8: return normalized(static_cast<int64_t>(piece), lowBits(bits));
  default: return piece;
  }
}

/// The ops whose operands have fixed counts: vectors, dot products, packing and unpacking.
Components reshape(AluOp op, unsigned bitSize, std::span<const Components> srcs,
                   FloatControls controls) {
  const Operand from = info(op).srcs[0], to = info(op).result;
  Components result{};
  if (op == vec2 || op == vec3 || op == vec4) {
    for (unsigned i = 0; i < to.components; ++i)
      result[i] = srcs[i][0];
  } else if (op == fdot2 || op == fdot3 || op == fdot4) {
    const FloatUnit unit = unitOf(bitSize, controls);
    for (unsigned i = 0; i < from.components; ++i) {
      uint64_t term = unit.multiply(unit.decode(srcs[0][i]), unit.decode(srcs[1][i]));
      result[0] = i == 0 ? term : unit.add(unit.decode(result[0]), unit.decode(term));
    }
  } else if (to.components == 1) {
    unsigned bits = to.bitSize / from.components;
    for (unsigned i = 0; i < from.components; ++i)
      result[0] |= packPiece(op, srcs[0][i], bits) << i * bits;
  } else {
    unsigned bits = from.bitSize / to.components;
    for (unsigned i = 0; i < to.components; ++i)
      result[i] = unpackPiece(op, srcs[0][0] >> i * bits & lowBits(bits), bits, controls);
  }
  return result;
}

} // namespace

FloatControls FloatControls::of(const Shader &shader) {
  FloatControls controls;
  for (const ExecutionModeEntry &entry : shader.executionModes())
    controls.add(entry.mode, entry.operands[0]);
  return controls;
}

void FloatControls::add(ExecutionMode mode, uint32_t bitSize) {
  if (bitSize != 16 && bitSize != 32 && bitSize != 64)
    return;
  if (mode == ExecutionMode::DenormFlushToZero)
    flushDenormals |= bitSize;
  else if (mode == ExecutionMode::RoundingModeRTZ)
    roundTowardZero |= bitSize;
}

Components evaluate(AluOp op, unsigned bitSize, unsigned numComponents,
                    std::span<const Components> srcs, FloatControls controls) {
  const AluInfo &entry = info(op);
  if (entry.result.components != Operand::kShared)
    return reshape(op, bitSize, srcs, controls);
  Components result{};
  Operands in{};
  for (unsigned component = 0; component < numComponents; ++component) {
    // Most constant vectors are splats.
    bool repeats = component > 0;
    for (unsigned i = 0; i < entry.numSrcs; ++i)
      repeats &= std::exchange(in[i], srcs[i][component]) == srcs[i][component];
    result[component] =
        repeats ? result[component - 1] : evaluateComponent(op, bitSize, in, controls);
  }
  return result;
}

Components evaluate(const AluInstr &alu, const uint64_t *const (&values)[4],
                    FloatControls controls) {
  if (alu.numComponents() == 1 && info(alu.op()).result.components == Operand::kShared) {
    Operands in{};
    for (const Use &use : alu.srcs())
      in[use.position()] = values[use.position()][use.swizzle()[0]];
    return {evaluateComponent(alu.op(), sharedBitSize(alu), in, controls)};
  }
  Components srcs[4] = {};
  for (unsigned i = 0; i < alu.numSrcs(); ++i)
    for (unsigned lane = 0; lane < alu.srcComponents(i); ++lane)
      srcs[i][lane] = values[i][alu.use(i).swizzle()[lane]];
  return evaluate(alu.op(), sharedBitSize(alu), alu.numComponents(), {srcs, alu.numSrcs()},
                  controls);
}

uint64_t encodeFloat(double value, unsigned bitSize, ScalarKind kind) {
  return FloatUnit{formatOf(kind, bitSize)}.encode(value);
}

double decodeFloat(uint64_t bits, unsigned bitSize, ScalarKind kind) {
  return FloatUnit{formatOf(kind, bitSize)}.decode(bits);
}

uint64_t identityOf(AluOp op, unsigned bitSize) {
  switch (op) {
  case AluOp::iand:
  case AluOp::umin: return llvm::maxUIntN(bitSize);
  case AluOp::imul: return 1;
  case AluOp::imin: return llvm::maxIntN(bitSize);
  case AluOp::imax: return uint64_t{1} << (bitSize - 1);
  case AluOp::fmul: return encodeFloat(1, bitSize);
  case AluOp::fmin: return encodeFloat(INFINITY, bitSize);
  case AluOp::fmax: return encodeFloat(-INFINITY, bitSize);
  default: return 0;
  }
}

} // namespace spirnir
