// The ALU ops that are one instruction, and those that move, compare or convert bits.
#include "emit/ops/Instructions.h"
#include "support/Failure.h"

namespace spirnir::emit {
namespace {

using enum AluOp;

template <class Opcode> struct Row {
  AluOp op;
  Opcode opcode;
};

/// A table by AluOp, with zero for the ops that have no row.
template <class Opcode, size_t N> constexpr auto indexed(const Row<Opcode> (&rows)[N]) {
  std::array<Opcode, std::size(EnumNames<AluOp>::all)> table{};
  for (auto [op, opcode] : rows)
    table[static_cast<size_t>(op)] = opcode;
  return table;
}

// clang-format off
constexpr auto kCore = indexed<Op>({
    {fneg, Op::FNegate}, {fadd, Op::FAdd}, {fsub, Op::FSub}, {fmul, Op::FMul}, {fdiv, Op::FDiv},
    {fmod, Op::FMod}, {frem, Op::FRem}, {ffma, Op::FmaKHR}, {fquantize2f16, Op::QuantizeToF16},
    {fdot2, Op::Dot}, {fdot3, Op::Dot}, {fdot4, Op::Dot},
    {feq, Op::FOrdEqual}, {fneu, Op::FUnordNotEqual}, {flt, Op::FOrdLessThan},
    {fge, Op::FOrdGreaterThanEqual}, {fequ, Op::FUnordEqual}, {fneo, Op::FOrdNotEqual},
    {fltu, Op::FUnordLessThan}, {fgeu, Op::FUnordGreaterThanEqual},
    {fisnan, Op::IsNan}, {fisinf, Op::IsInf},
    {ineg, Op::SNegate}, {iadd, Op::IAdd}, {isub, Op::ISub}, {imul, Op::IMul},
    {idiv, Op::SDiv}, {udiv, Op::UDiv}, {irem, Op::SRem}, {imod, Op::SMod}, {umod, Op::UMod},
    {ilt, Op::SLessThan}, {ige, Op::SGreaterThanEqual}, {ult, Op::ULessThan},
    {uge, Op::UGreaterThanEqual},
    {inot, Op::Not}, {iand, Op::BitwiseAnd}, {ior, Op::BitwiseOr}, {ixor, Op::BitwiseXor},
    {ishl, Op::ShiftLeftLogical}, {ishr, Op::ShiftRightArithmetic}, {ushr, Op::ShiftRightLogical},
    {bitfield_insert, Op::BitFieldInsert}, {ibitfield_extract, Op::BitFieldSExtract},
    {ubitfield_extract, Op::BitFieldUExtract}, {bitfield_reverse, Op::BitReverse},
    {f2i8, Op::ConvertFToS}, {f2i16, Op::ConvertFToS}, {f2i32, Op::ConvertFToS},
    {f2i64, Op::ConvertFToS}, {f2u8, Op::ConvertFToU}, {f2u16, Op::ConvertFToU},
    {f2u32, Op::ConvertFToU}, {f2u64, Op::ConvertFToU},
    {i2f16, Op::ConvertSToF}, {i2f32, Op::ConvertSToF}, {i2f64, Op::ConvertSToF},
    {u2f16, Op::ConvertUToF}, {u2f32, Op::ConvertUToF}, {u2f64, Op::ConvertUToF},
    {f2bf, Op::FConvert}, {bf2f, Op::FConvert}, {f2e4m3fn, Op::FConvert}, {e4m3fn2f, Op::FConvert},
    {f2e5m2, Op::FConvert}, {e5m22f, Op::FConvert}});

constexpr auto kLogical = indexed<Op>({
    {inot, Op::LogicalNot}, {iand, Op::LogicalAnd}, {ior, Op::LogicalOr},
    {ixor, Op::LogicalNotEqual}, {ieq, Op::LogicalEqual}, {ine, Op::LogicalNotEqual}});

using spv::Glsl;
constexpr auto kGlsl = indexed<Glsl>({
    {fabs, Glsl::FAbs}, {fsign, Glsl::FSign}, {ffma_weak, Glsl::Fma}, {flrp, Glsl::FMix},
    {fmin, Glsl::NMin}, {fmax, Glsl::NMax}, {ftrunc, Glsl::Trunc}, {ffloor, Glsl::Floor},
    {fceil, Glsl::Ceil}, {fround_even, Glsl::RoundEven}, {ffract, Glsl::Fract},
    {fsqrt, Glsl::Sqrt}, {frsq, Glsl::InverseSqrt}, {fpow, Glsl::Pow}, {fexp, Glsl::Exp},
    {fexp2, Glsl::Exp2}, {flog, Glsl::Log}, {flog2, Glsl::Log2}, {fsin, Glsl::Sin},
    {fcos, Glsl::Cos}, {ftan, Glsl::Tan}, {fasin, Glsl::Asin}, {facos, Glsl::Acos},
    {fatan, Glsl::Atan}, {fatan2, Glsl::Atan2}, {fsinh, Glsl::Sinh}, {fcosh, Glsl::Cosh},
    {ftanh, Glsl::Tanh}, {fasinh, Glsl::Asinh}, {facosh, Glsl::Acosh}, {fatanh, Glsl::Atanh},
    {ldexp, Glsl::Ldexp}, {iabs, Glsl::SAbs}, {isign, Glsl::SSign}, {imin, Glsl::SMin},
    {imax, Glsl::SMax}, {umin, Glsl::UMin}, {umax, Glsl::UMax},
    {pack_half_2x16, Glsl::PackHalf2x16}, {unpack_half_2x16, Glsl::UnpackHalf2x16},
    {pack_snorm_2x16, Glsl::PackSnorm2x16}, {unpack_snorm_2x16, Glsl::UnpackSnorm2x16},
    {pack_unorm_2x16, Glsl::PackUnorm2x16}, {unpack_unorm_2x16, Glsl::UnpackUnorm2x16},
    {pack_snorm_4x8, Glsl::PackSnorm4x8}, {unpack_snorm_4x8, Glsl::UnpackSnorm4x8},
    {pack_unorm_4x8, Glsl::PackUnorm4x8}, {unpack_unorm_4x8, Glsl::UnpackUnorm4x8}});
// clang-format on

class AluWriter {
public:
  AluWriter(Body &body, const AluInstr &alu) : body_(body), alu_(alu), type_(body.typeOf(alu)) {}

  Value write() {
    AluOp op = alu_.op();
    if (op >= i2i8 && op <= u2u64)
      return resizeInteger(op <= i2i64);
    if (op >= pack_16_2x8 && op <= unpack_64_4x16)
      return repack();
    switch (op) {
    case mov: return move();
    case vec2:
    case vec3:
    case vec4: return gather();
    case bcsel: return body_.select(narrowest(0), src(1, type_), src(2, type_));
    case ieq:
    case ine: return compare(op == ieq);
    case ishl:
    case ishr:
    case ushr: return body_.op(coreOpcode(op), type_, {src(0), shiftCount()});
    case idiv:
    case udiv:
    case irem:
    case imod:
    case umod: return divide();
    case bitfield_insert:
    case ibitfield_extract:
    case ubitfield_extract: return bitField();
    case bitfield_reverse: return body_.op(Op::BitReverse, type_, {src(0, type_)});
    case f2f16:
    case f2f32:
    case f2f64: return body_.resize(src(0), alu_.bitSize());
    default: return byTable();
    }
  }

private:
  AluSrc source(unsigned position) const { return AluSrc::of(&alu_, position); }
  Value src(unsigned position, ValueType wanted) { return body_.get(source(position), wanted); }
  Value src(unsigned position) {
    return src(position, wantedType(body_.context, alu_.use(position)));
  }
  bool isSplat(unsigned position) const {
    AluSrc from = source(position);
    return from.swizzle.matches(Swizzle::splat(from.swizzle[0]), from.numComponents);
  }
  /// A source, as a scalar if all its components are the same one.
  Value narrowest(unsigned position) {
    return body_.get(isSplat(position) ? source(position)[0] : source(position));
  }
  /// The components of a source, if it is a constant.
  std::optional<llvm::SmallVector<uint64_t, 4>> known(AluSrc from) const {
    const auto *constant = dyn_cast<LoadConstInstr>(from.value);
    if (!constant)
      return std::nullopt;
    llvm::SmallVector<uint64_t, 4> components;
    for (unsigned i = 0; i < from.numComponents; ++i)
      components.push_back(constant->value(from.swizzle[i]));
    return components;
  }
  bool isTypeless(unsigned position) const {
    return isa<LoadConstInstr>(alu_.src(position)) || isa<UndefInstr>(alu_.src(position));
  }

  Value byTable() {
    auto index = static_cast<size_t>(alu_.op());
    llvm::SmallVector<Value, 4> srcs;
    for (unsigned i = 0; i < alu_.numSrcs(); ++i)
      srcs.push_back(src(i));
    Args args(srcs.begin(), srcs.end());
    if (Op op = (srcs[0].type.kind == Kind::Bool ? kLogical : kCore)[index]; op != Op::Nop)
      return body_.op(op, type_, args);
    Glsl instruction = kGlsl[index];
    if (instruction == Glsl{})
      return expandAlu(body_, alu_, type_, srcs);
    if (type_.bitSize == 64 && instruction >= Glsl::Sin && instruction <= Glsl::Log2)
      fail("SPIR-V has no ", alu_.op(), " of 64 bits");
    return body_.glsl(instruction, type_, args);
  }

  Value move() { return src(0, isTypeless(0) ? type_ : Kind::Any); }

  Value gather() {
    llvm::SmallVector<Value, 4> parts;
    for (unsigned i = 0; i < alu_.numSrcs(); ++i)
      parts.push_back(src(i, type_));
    return body_.construct(parts);
  }

  Value repack() {
    Value from = src(0);
    // The halves of an address are the same to SPIR-V as a pair of numbers.
    if (from.type.isPointer())
      from = body_.convert(from, Kind::Halves);
    if (body_.types.of(from.type) == body_.types.of(type_))
      return {from.id, false, type_};
    if (type_.isPointer())
      fail("SPIR-V cannot make a pointer into ", type_.mode, " memory from numbers");
    return body_.op(Op::Bitcast, type_, {from});
  }

  bool lacksInt64(unsigned position) const {
    return alu_.src(position)->bitSize() == 64 && alu_.srcComponents(position) == 1 &&
           !body_.capabilities.permits(Capability::Int64);
  }

  Value resizeInteger(bool isSigned) {
    Value from;
    if (lacksInt64(0) && type_.bitSize < 64)
      from = body_.op(Op::CompositeExtract, kUint, {src(0, Kind::Halves), 0});
    else
      from = src(0);
    if (from.type.bitSize == type_.bitSize)
      return from;
    // OpUConvert gives an unsigned type, but either instruction truncates.
    bool truncates = type_.bitSize < from.type.bitSize;
    if (isSigned || (truncates && type_.kind == Kind::Int))
      return body_.op(Op::SConvert, type_, {from});
    return body_.op(Op::UConvert, type_.as(Kind::Uint), {from});
  }

  Value compare(bool equal) {
    if (alu_.src(0)->bitSize() == 1)
      return byTable();
    // A constant takes the type of the other side, which may be a pointer.
    unsigned typed = isTypeless(0) ? 1 : 0;
    Value a = src(typed);
    if (a.type.isLogicalPointer()) {
      a = body_.convert(a, body_.types.variablePointer(a.type.mode, a.type.pointee));
      body_.types.requireVariablePointers(a.type.mode);
      return body_.op(equal ? Op::PtrEqual : Op::PtrNotEqual, type_, {a, src(1 - typed, a.type)});
    }
    Op op = equal ? Op::IEqual : Op::INotEqual;
    a = body_.convert(a, lacksInt64(0) ? Kind::Halves : Kind::Integer);
    Value b = src(1 - typed, isTypeless(1 - typed) || lacksInt64(0) ? a.type : Kind::Integer);
    if (!lacksInt64(0))
      return body_.op(op, type_, {a, b});
    return body_.op(equal ? Op::All : Op::Any, type_, {body_.op(op, kUintPair.booleans(), {a, b})});
  }

  /// The IR takes the count modulo the bit size, where SPIR-V leaves the result undefined.
  Value shiftCount() {
    uint64_t mask = alu_.bitSize() - 1;
    ValueType type = kUint.withComponents(alu_.numComponents());
    if (auto counts = known(source(1))) {
      for (uint64_t &count : *counts)
        count &= mask;
      return body_.constant(type, *counts);
    }
    if (const auto *masked = dyn_cast<AluInstr>(alu_.src(1)); masked && masked->op() == iand)
      if (auto bits = known(AluSrc::of(masked, 1)); bits && *llvm::max_element(*bits) <= mask)
        return src(1);
    return body_.op(Op::BitwiseAnd, type, {src(1), body_.constant(type, {mask})});
  }

  /// The IR divides by zero to give zero, where SPIR-V's behaviour is undefined.
  Value divide() {
    Op op = coreOpcode(alu_.op());
    Value dividend = src(0), divisor = src(1);
    if (auto numbers = known(source(1)); numbers && !llvm::is_contained(*numbers, 0U))
      return body_.op(op, type_, {dividend, divisor});
    Value byZero = body_.op(Op::IEqual, type_.booleans(), {divisor, body_.constant(type_, {0})});
    divisor = body_.select(byZero, body_.constant(divisor.type, {1}), divisor);
    Value quotient = body_.op(op, type_, {dividend, divisor});
    return body_.select(byZero, body_.constant(type_, {0}), quotient);
  }

  /// SPIR-V has one offset and one count for all components.
  Value bitField() {
    unsigned offset = alu_.numSrcs() - 2;
    bool shared = isSplat(offset) && isSplat(offset + 1);
    llvm::SmallVector<Value, 4> parts;
    for (unsigned lane = 0; lane < (shared ? 1 : alu_.numComponents()); ++lane) {
      Args args;
      for (unsigned i = 0; i < alu_.numSrcs(); ++i)
        args.push_back(i >= offset ? body_.get(source(i)[lane], Kind::Integer)
                                   : body_.get(shared ? source(i) : source(i)[lane], type_));
      parts.push_back(body_.op(coreOpcode(alu_.op()), shared ? type_ : type_.scalar(), args));
    }
    return body_.construct(parts);
  }

  Body &body_;
  const AluInstr &alu_;
  ValueType type_;
};

} // namespace

Op coreOpcode(AluOp op) { return kCore[static_cast<size_t>(op)]; }

Value writeAlu(Body &body, const AluInstr &alu) { return AluWriter(body, alu).write(); }

} // namespace spirnir::emit
