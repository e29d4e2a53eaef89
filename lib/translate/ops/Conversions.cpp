// Conversions between numbers, and reinterpretations of bits and addresses.
#include "translate/ops/Handlers.h"

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

bool isReadAs(const SpvType &type, ScalarKind kind) {
  Number number = type.shape.number;
  return kind == ScalarKind::Float ? number >= Number::Float : number == Number::Integer;
}

/// Vulkan allows a rounding mode only on a conversion to a half float, and only these two.
AluOp roundedOp(const Decoration &decoration, const Type &result, ScalarKind from) {
  auto mode = static_cast<spv::FPRoundingMode>(decoration.operand());
  if (from != ScalarKind::Float || result.scalarKind() != ScalarKind::Float ||
      result.bitSize() != 16 ||
      (mode != spv::FPRoundingMode::RTE && mode != spv::FPRoundingMode::RTZ))
    fail("FPRoundingMode ", spv::describe(mode), " is not supported on this conversion");
  return mode == spv::FPRoundingMode::RTE ? AluOp::f2f16_rtne : AluOp::f2f16_rtz;
}

bool isPhysicalPointer(const SpvType &type) {
  return type.is(Kind::Pointer) && type.storage == spv::StorageClass::PhysicalStorageBuffer;
}

} // namespace

AluOp wideningOp(ScalarKind kind) {
  if (kind == ScalarKind::BFloat)
    return AluOp::bf2f;
  return kind == ScalarKind::FloatE4M3 ? AluOp::e4m3fn2f : AluOp::e5m22f;
}

AluOp narrowingOp(Context &ctx, Instruction inst, ScalarKind kind) {
  bool saturates = ctx.values.resultDecoration(
      inst, spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT);
  if (kind == ScalarKind::BFloat)
    return AluOp::f2bf;
  if (kind == ScalarKind::FloatE4M3)
    return saturates ? AluOp::f2e4m3fn_sat : AluOp::f2e4m3fn;
  return saturates ? AluOp::f2e5m2_sat : AluOp::f2e5m2;
}

void translateConversion(Context &ctx, Instruction inst, ScalarKind from, ScalarKind to) {
  const SpvType &result = ctx.types.result(inst), &source = ctx.values.typeOf(inst, 2);
  if (!isReadAs(source, from) || !isReadAs(result, to))
    fail("this instruction cannot convert ", ctx.describe(source.id), " to ",
         ctx.describe(result.id));
  Builder &builder = ctx.builder;
  Instr *value = ctx.values.leaf(inst, 2);
  if (source.shape.number == Number::SmallFloat)
    value = builder.alu(wideningOp(source.simple()->scalarKind()), {value});

  if (result.shape.number == Number::SmallFloat) {
    if (from != ScalarKind::Float)
      value = builder.convert(value, from, ScalarKind::Float, 32);
    value = builder.alu(narrowingOp(ctx, inst, result.simple()->scalarKind()), {value});
  } else if (const Decoration *rounding =
                 ctx.values.resultDecoration(inst, spv::Decoration::FPRoundingMode)) {
    value = builder.alu(roundedOp(*rounding, *result.simple(), from), {value});
  } else {
    value = builder.convert(value, from, to, result.shape.bitSize);
  }
  ctx.values.define(inst, value);
}

void translateBitcast(Context &ctx, Instruction inst) {
  const SpvType &result = ctx.types.result(inst), &source = ctx.values.typeOf(inst, 2);
  auto totalBits = [](const SpvType &type) {
    return type.shape.number >= Number::Integer || type.is(Kind::Pointer)
               ? type.shape.bitSize * type.shape.components
               : 0;
  };
  bool logical = (result.is(Kind::Pointer) && !isPhysicalPointer(result)) ||
                 (source.is(Kind::Pointer) && !isPhysicalPointer(source));
  if (totalBits(result) == 0 || totalBits(result) != totalBits(source) ||
      (logical && (source.kind != result.kind || source.storage != result.storage)))
    fail("the bits of ", ctx.describe(source.id), " cannot be read as ", ctx.describe(result.id));
  Instr *bits = ctx.values.leaf(inst, 2);
  Instr *value = ctx.builder.bitcast(bits, result.shape.bitSize);
  if (result.is(Kind::Pointer)) {
    Mode mode = logical ? cast<DerefInstr>(bits)->mode() : Mode::Global;
    value = ctx.builder.derefCast(value, mode, ctx.types.pointee(result));
  } else if (isa<DerefInstr>(value)) {
    value = ctx.builder.mov(value);
  }
  ctx.values.define(inst, value, logical ? ctx.values[inst[2]].access : Flags<Access>());
}

// OpConvertPtrToU and OpConvertUToPtr.
void translateAddressConversion(Context &ctx, Instruction inst) {
  const SpvType &result = ctx.types.result(inst);
  bool toPointer = inst.op() == Op::ConvertUToPtr;
  if (!isPhysicalPointer(toPointer ? result : ctx.values.typeOf(inst, 2)) ||
      (!toPointer && result.shape.number != Number::Integer))
    fail("only a PhysicalStorageBuffer pointer has an address");
  Instr *address =
      toPointer ? ctx.values.integer(inst, 2) : ctx.builder.mov(ctx.values.leaf(inst, 2));
  address = ctx.builder.convert(address, ScalarKind::Uint, ScalarKind::Uint, result.shape.bitSize);
  if (toPointer)
    address = ctx.builder.derefCast(address, Mode::Global, ctx.types.pointee(result));
  ctx.values.define(inst, address);
}

} // namespace spirnir::translator
