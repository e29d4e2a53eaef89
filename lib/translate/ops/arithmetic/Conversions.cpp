#include "translate/ops/arithmetic/Conversions.h"
#include "translate/ops/CooperativeMatrices.h"
#include "translate/ops/WideComposites.h"
#include "translate/ops/kernel/KernelPointers.h"
#include "translate/ops/kernel/Rounding.h"
#include "translate/values/OddIntegers.h"
#include "translate/values/SmallFloats.h"

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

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

Instr *convertedLane(const Lane &lane, ScalarKind from, ScalarKind to) {
  Context &ctx = lane.ctx;
  Instruction inst = lane.inst;
  const SpvType &result = lane.type(), &source = lane.typeOf(2);
  auto fits = [](const SpvType &type, ScalarKind kind) {
    return isReadAs(type, kind) || (type.shape.oddWidth && kind != ScalarKind::Float);
  };
  if (!fits(source, from) || !fits(result, to))
    fail("this instruction cannot convert ", ctx.describe(source.id), " to ",
         ctx.describe(result.id));
  Builder &builder = ctx.builder;
  Instr *value = extendOdd(ctx, lane.leaf(2), source.shape, from == ScalarKind::Int);
  if (ctx.isKernel() && source.shape.number != Number::SmallFloat &&
      result.shape.number != Number::SmallFloat)
    return wrapOdd(ctx, convertInKernel(lane, value, from, to), result.shape);
  // The denormals of E5M2 are denormal as half floats too, and must not be flushed on the way.
  if (source.simple()->scalarKind() == ScalarKind::FloatE5M2 &&
      result.shape.number == Number::Float && result.shape.bitSize == 16)
    return builder.e5m22f16(value);
  if (source.shape.number == Number::SmallFloat)
    value = builder.alu(wideningOp(source.simple()->scalarKind()), {value});

  if (result.shape.number == Number::SmallFloat) {
    if (from != ScalarKind::Float)
      value = builder.convert(value, from, ScalarKind::Float, 32);
    value = builder.alu(narrowingOp(ctx, inst, result.simple()->scalarKind()), {value});
  } else if (const Decoration *rounding =
                 ctx.module.findDecoration(inst[1], spv::Decoration::FPRoundingMode)) {
    value = builder.alu(roundedOp(*rounding, *result.simple(), from), {value});
  } else {
    value = builder.convert(value, from, to, result.shape.bitSize);
  }
  return value;
}

} // namespace

void translateConversion(Context &ctx, Instruction inst, ScalarKind from, ScalarKind to) {
  if (!ctx.isKernel() && (inst.op() == Op::SatConvertSToU || inst.op() == Op::SatConvertUToS))
    fail("only a kernel may have this instruction");
  if (hasCooperativeResult(ctx, inst))
    return checkBuilt(ctx, [&] { convertElements(ctx, inst, from, to); });
  defineByLane(ctx, inst, [&](const Lane &lane) { return convertedLane(lane, from, to); });
}

void translateBitcast(Context &ctx, Instruction inst) {
  if (hasCooperativeResult(ctx, inst))
    return checked<bitcastElements>(ctx, inst);
  if (hasWideResult(ctx, inst) || isWideOperand(ctx, inst, 2))
    return checked<bitcastWide>(ctx, inst);
  const SpvType &result = ctx.types.result(inst), &source = ctx.values.typeOf(inst, 2);
  if (ctx.isKernel() && (result.is(Kind::Pointer) || source.is(Kind::Pointer)))
    return reinterpretPointer(ctx, inst);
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
  if (ctx.isKernel())
    return convertAddress(ctx, inst);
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
