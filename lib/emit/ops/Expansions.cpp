// The ALU ops that SPIR-V has only as part of something else, or not for every bit size.
#include "emit/ops/Instructions.h"
#include "ir/WideBooleans.h"
#include "spirv/AluForms.h"
#include "support/Failure.h"

#include <algorithm>
#include <limits>

namespace spirnir::emit {
namespace {

using spv::Glsl;

/// One member of the struct that an instruction gives.
Value memberOf(Body &body, Op op, ArgList args, ValueType first, ValueType second,
               uint32_t member) {
  Id both = body.op(op, body.types.pair(body.types.of(first), body.types.of(second)), args);
  return body.op(Op::CompositeExtract, member ? second : first, {both, member});
}

/// The upper half of a product, a carry or a borrow.
Value overflowOf(Body &body, Op op, ValueType type, Value a, Value b) {
  return memberOf(body, op, {body.convert(a, type), body.convert(b, type)}, type, type, 1);
}

Value frexpPart(Body &body, Value number, uint32_t member) {
  return memberOf(body, Op::ExtInst,
                  {body.module.import("GLSL.std.450"), Glsl::FrexpStruct, number}, number.type,
                  number.type.as(Kind::Int).withBitSize(32), member);
}

Value saturateUnsigned(Body &body, ValueType type, Value a, Value b, bool adds) {
  Value room = adds ? body.op(Op::Not, type, {a}) : a;
  return body.op(adds ? Op::IAdd : Op::ISub, type, {a, body.glsl(Glsl::UMin, type, {b, room})});
}

Value saturateSigned(Body &body, ValueType type, Value a, Value b, bool adds) {
  Value wrapped = body.op(adds ? Op::IAdd : Op::ISub, type, {a, b});
  Value isNegative = body.op(Op::SLessThan, type.booleans(), {b, body.constant(type, {0})});
  Value wentDown = body.op(adds ? Op::SLessThan : Op::SGreaterThan, type.booleans(), {wrapped, a});
  Value overflows = body.op(Op::LogicalNotEqual, type.booleans(), {isNegative, wentDown});
  uint64_t lowest = uint64_t{1} << (type.bitSize - 1);
  Value limit = body.select(isNegative, body.constant(type, {adds ? lowest : lowest - 1}),
                            body.constant(type, {adds ? lowest - 1 : lowest}));
  return body.select(overflows, limit, wrapped);
}

Value dotOfBytes(Body &body, Op op, ValueType type, llvm::ArrayRef<Value> srcs) {
  body.capabilities.require(Capability::DotProductInput4x8BitPacked);
  llvm::SmallVector<Value, 4> products;
  for (unsigned i = 0; i < type.components; ++i) {
    auto bytes = [&](Value packed) { return body.convert(body.component(packed, i), Kind::Uint); };
    products.push_back(body.op(
        op, type.scalar(),
        {bytes(srcs[0]), bytes(srcs[1]), spv::PackedVectorFormat::PackedVectorFormat4x8Bit}));
  }
  return body.op(Op::IAdd, type, {body.construct(products), srcs[2]});
}

/// Vulkan counts and finds bits in 32-bit integers only.
Value scanBits(Body &body, AluOp op, ValueType type, Value value) {
  auto scan = [&](AluOp which, Value word) {
    if (which == AluOp::bit_count)
      return body.op(Op::BitCount, type, {word});
    return body.glsl(which == AluOp::find_lsb    ? Glsl::FindILsb
                     : which == AluOp::ufind_msb ? Glsl::FindUMsb
                                                 : Glsl::FindSMsb,
                     type, {word});
  };
  if (value.type.bitSize == 32)
    return scan(op, value);
  value = body.convert(value, op == AluOp::ifind_msb ? Kind::Int : Kind::Uint);
  if (value.type.bitSize < 32)
    return scan(op, body.resize(value, 32));

  if (op == AluOp::ifind_msb) {
    Value sign = body.op(Op::ShiftRightArithmetic, value.type, {value, body.constant(type, {63})});
    value = body.op(Op::BitwiseXor, value.type, {value, sign});
    op = AluOp::ufind_msb;
  }
  Value upper = body.op(Op::ShiftRightLogical, value.type, {value, body.constant(type, {32})});
  Value low = scan(op, body.resize(value, 32)), high = scan(op, body.resize(upper, 32));
  if (op == AluOp::bit_count)
    return body.op(Op::IAdd, type, {low, high});
  // Setting bit 5 adds 32 to a position, and leaves -1 as it is.
  high = body.op(Op::BitwiseOr, type, {high, body.constant(type, {32})});
  return body.glsl(op == AluOp::find_lsb ? Glsl::UMin : Glsl::SMax, type, {low, high});
}

/// SPIR-V lets a conversion name its rounding only on its way into a buffer or an output.
bool isOnlyStored(const Types &types, const AluInstr &alu) {
  return std::ranges::all_of(alu.uses(), [&](const Use *use) {
    if (!isIntrinsic(use->user(), Intrinsic::store_deref))
      return false;
    const auto *store = cast<IntrinsicInstr>(use->user());
    Mode mode = store->deref()->mode();
    return (mode == Mode::Ssbo || mode == Mode::Global || mode == Mode::ShaderOut) &&
           store->deref()->type()->scalarKind() == ScalarKind::Float &&
           store->attr(Attr::WriteMask) == (1U << alu.numComponents()) - 1 &&
           types.variablePointer(mode, store->deref()->type()).pointee;
  });
}

/// Rounds to the precision of a half float while still wide, so that narrowing is exact.
Value roundToHalfPrecision(Body &body, Value x, bool towardZero) {
  constexpr int kSignificandBits = 11, kLeastExponent = -13;
  constexpr double kLargest = 65504, kFirstOverflow = 65520;
  ValueType type = x.type, integer = type.as(Kind::Int).withBitSize(32);
  auto number = [&](int64_t value) {
    return body.constant(integer, {static_cast<uint64_t>(value)});
  };
  Value exponent = body.glsl(Glsl::SMax, integer, {frexpPart(body, x, 1), number(kLeastExponent)});
  Value step = body.op(Op::ISub, integer, {exponent, number(kSignificandBits)});
  Value steps = body.glsl(Glsl::Ldexp, type, {x, body.op(Op::SNegate, integer, {step})});
  steps = body.glsl(towardZero ? Glsl::Trunc : Glsl::RoundEven, type, {steps});
  Value rounded = body.glsl(Glsl::Ldexp, type, {steps, step});

  Value magnitude = body.glsl(Glsl::FAbs, type, {x});
  auto isBelow = [&](double limit) {
    return body.op(Op::FOrdLessThan, type.booleans(), {magnitude, body.real(type, limit)});
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Value overflow = body.op(
      Op::FMul, type,
      {body.glsl(Glsl::FSign, type, {x}), body.real(type, towardZero ? kLargest : kInfinity)});
  return body.select(isBelow(kFirstOverflow), rounded,
                     body.select(isBelow(kInfinity), overflow, x));
}

Value roundToHalf(Body &body, const AluInstr &alu, Value x, bool towardZero) {
  if (x.type.bitSize == 16)
    return x;
  if (!isOnlyStored(body.types, alu))
    return body.resize(roundToHalfPrecision(body, x, towardZero), 16);
  Value half = body.resize(x, 16);
  body.module.decorate(half.id, Decoration::FPRoundingMode,
                       {towardZero ? spv::FPRoundingMode::RTZ : spv::FPRoundingMode::RTE});
  return half;
}

Value joinHalves(Body &body, ValueType type, Value low, Value high) {
  llvm::SmallVector<Value, 4> parts;
  for (unsigned i = 0; i < type.components; ++i) {
    Value halves = body.construct({body.convert(body.component(low, i), Kind::Uint),
                                   body.convert(body.component(high, i), Kind::Uint)});
    parts.push_back(body.convert({halves.id, false, {Kind::Halves, 64}}, type.scalar()));
  }
  return body.construct(parts);
}

Value halfOf(Body &body, ValueType type, Value whole, uint32_t half) {
  llvm::SmallVector<Value, 4> parts;
  for (unsigned i = 0; i < type.components; ++i) {
    Value halves = body.convert(body.component(whole, i), Kind::Halves);
    parts.push_back(body.op(Op::CompositeExtract, kUint, {halves, half}));
  }
  return body.convert(body.construct(parts), type);
}

Value widenBoolean(Body &body, ValueType type, Value boolean) {
  return body.select(boolean, body.constant(type, {UINT32_MAX}), body.constant(type, {0}));
}

Value narrowBoolean(Body &body, Value word) {
  return body.op(Op::INotEqual, word.type.booleans(), {word, body.constant(word.type, {0})});
}

/// A comparison or select with a 32-bit boolean.
Value wideForm(Body &body, AluOp narrow, ValueType type, llvm::ArrayRef<Value> srcs) {
  if (narrow == AluOp::bcsel)
    return body.select(narrowBoolean(body, srcs[0]), body.convert(srcs[1], type),
                       body.convert(srcs[2], type));
  const spv::AluForm &form = spv::formOf(narrow);
  Op op = srcs[0].type.kind == Kind::Bool ? form.logical : form.core;
  return widenBoolean(body, type, body.op(op, type.booleans(), {srcs[0], srcs[1]}));
}

} // namespace

Value expandAlu(Body &body, const AluInstr &alu, ValueType type, llvm::ArrayRef<Value> srcs) {
  using enum AluOp;
  AluOp op = alu.op();
  Value a = srcs.front(), b = srcs.back();
  if (std::optional<AluOp> narrow = narrowFormOf(op))
    return wideForm(body, *narrow, type, srcs);
  switch (op) {
  case b2b32: return widenBoolean(body, type, a);
  case b2b1: return narrowBoolean(body, a);
  case pack_64_2x32_split: return joinHalves(body, type, a, b);
  case unpack_64_2x32_split_x:
  case unpack_64_2x32_split_y: return halfOf(body, type, a, op == unpack_64_2x32_split_y);
  case frexp_sig: return frexpPart(body, a, 0);
  case frexp_exp: return frexpPart(body, a, 1);
  case imul_high: return overflowOf(body, Op::SMulExtended, type, a, b);
  case umul_high: return overflowOf(body, Op::UMulExtended, type, a, b);
  case uadd_carry: return overflowOf(body, Op::IAddCarry, type, a, b);
  case usub_borrow: return overflowOf(body, Op::ISubBorrow, type, a, b);
  case iadd_sat:
  case isub_sat: return saturateSigned(body, type, a, b, op == iadd_sat);
  case uadd_sat:
  case usub_sat: return saturateUnsigned(body, type, a, b, op == uadd_sat);
  case sdot_4x8_iadd: return dotOfBytes(body, Op::SDot, type, srcs);
  case udot_4x8_uadd: return dotOfBytes(body, Op::UDot, type, srcs);
  case sudot_4x8_iadd: return dotOfBytes(body, Op::SUDot, type, srcs);
  case bit_count:
  case find_lsb:
  case ufind_msb:
  case ifind_msb: return scanBits(body, op, type, a);
  case f2f16_rtne:
  case f2f16_rtz: return roundToHalf(body, alu, a, op == f2f16_rtz);
  case f2e4m3fn_sat:
  case f2e5m2_sat: {
    Value result = body.op(Op::FConvert, type, {a});
    body.module.decorate(result.id, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
    return result;
  }
  default: fail("SPIR-V has no ", op, " of ", a.type.bitSize, " bits");
  }
}

} // namespace spirnir::emit
