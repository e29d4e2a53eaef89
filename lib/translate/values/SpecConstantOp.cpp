// OpSpecConstantOp: the opcode is operand 2, and that opcode's own operands follow it.
#include "translate/values/CompositeRules.h"
#include "translate/values/SimpleAlu.h"
#include "translate/values/SmallFloats.h"

namespace spirnir::translator {

using Kind = SpvType::Kind;

Part Constants::operation(Instruction inst, const SpvType &type) {
  auto op = static_cast<Op>(std::min<uint32_t>(inst[2], UINT16_MAX));
  if (type.is(Kind::WideVector) && op != Op::Select && op != Op::CompositeExtract &&
      op != Op::CompositeInsert)
    fail(spv::describe(op), " on a long vector is not supported in OpSpecConstantOp");
  auto conversion = [&](ScalarKind kind) {
    if (type.shape.number != Number::Integer)
      fail("a conversion cannot give type ", ctx_.describe(type.id));
    return arithmetic(inst, type, *conversionOp(kind, kind, type.shape.bitSize), Number::Integer,
                      false);
  };
  switch (op) {
  case Op::Select: return select(inst, type);
  case Op::VectorShuffle: return shuffle(inst, type);
  case Op::CompositeExtract: return extract(inst, type);
  case Op::CompositeInsert: return insert(inst, type);
  case Op::SConvert: return conversion(ScalarKind::Int);
  case Op::UConvert: return conversion(ScalarKind::Uint);
  case Op::FConvert: return convertFloat(inst, type);
  case Op::ShiftLeftLogical: return arithmetic(inst, type, AluOp::ishl, Number::Integer, false);
  case Op::ShiftRightLogical: return arithmetic(inst, type, AluOp::ushr, Number::Integer, false);
  case Op::ShiftRightArithmetic: return arithmetic(inst, type, AluOp::ishr, Number::Integer, false);
  default: break;
  }
  SimpleAlu alu = simpleAlu(op);
  if (alu.operands == Number::None)
    fail(spv::describe(op), " is not supported in OpSpecConstantOp");
  return arithmetic(inst, type, alu.op, alu.operands, alu.isSwapped());
}

Part Constants::arithmetic(Instruction inst, const SpvType &type, AluOp op, Number operands,
                           bool swapped) {
  const AluInfo &entry = info(op);
  Shape shape = ctx_.values.typeOf(inst, 3).shape;
  Components srcs[2] = {};
  bool fits =
      type.shape.number == (entry.result.kind == Operand::Kind::Bool ? Number::Bool : operands) &&
      type.shape.bitSize == (entry.result.bitSize ? entry.result.bitSize : shape.bitSize);
  for (unsigned i = 0; i < entry.numSrcs; ++i) {
    srcs[swapped ? 1 - i : i] = components(inst[3 + i], operands);
    Shape own = ctx_.values.typeOf(inst, 3 + i).shape;
    fits &= own.components == type.shape.components && (entry.srcs[i].bitSize || own == shape);
  }
  if (!fits || (op == AluOp::fquantize2f16 && shape.bitSize != 32))
    fail("the operands of ", spv::name(inst.as<Op>(2)), " do not fit its result type");
  return make(type, spirnir::evaluate(op, shape.bitSize, shape.components, {srcs, entry.numSrcs}));
}

Part Constants::convertFloat(Instruction inst, const SpvType &type) {
  const SpvType &source = ctx_.values.typeOf(inst, 3);
  if (source.shape.number < Number::Float || type.shape.number < Number::Float ||
      source.shape.components != type.shape.components)
    fail("OpFConvert cannot convert ", ctx_.describe(source.id), " to ", ctx_.describe(type.id));
  Components value = componentsOf(ctx_.values[inst[3]].part);
  unsigned bitSize = source.shape.bitSize;
  auto apply = [&](AluOp op) {
    value = spirnir::evaluate(op, bitSize, type.shape.components, {&value, 1}, floatControls());
    bitSize = info(op).result.bitSize;
  };
  if (source.shape.number == Number::SmallFloat)
    apply(wideningOp(source.simple()->scalarKind()));
  apply(type.shape.number == Number::SmallFloat
            ? narrowingOp(ctx_, inst, type.simple()->scalarKind())
            : *conversionOp(ScalarKind::Float, ScalarKind::Float, type.shape.bitSize));
  return make(type, value);
}

/// The shader gets its execution modes only after the constants, which some of them name.
FloatControls Constants::floatControls() {
  if (floatControls_)
    return *floatControls_;
  FloatControls controls;
  for (uint32_t offset : ctx_.module.executionModes()) {
    Instruction inst = ctx_.module.at(offset);
    if (inst.op() != Op::ExecutionMode || inst[0] != ctx_.entry.function())
      continue;
    if (inst.as<spv::ExecutionMode>(1) == spv::ExecutionMode::DenormFlushToZero)
      controls.add(ExecutionMode::DenormFlushToZero, inst[2]);
    else if (inst.as<spv::ExecutionMode>(1) == spv::ExecutionMode::RoundingModeRTZ)
      controls.add(ExecutionMode::RoundingModeRTZ, inst[2]);
  }
  return *(floatControls_ = controls);
}

Part Constants::select(Instruction inst, const SpvType &type) {
  Components condition = components(inst[3], Number::Bool);
  Part whenTrue = ctx_.values.ofType(inst, 4, type), whenFalse = ctx_.values.ofType(inst, 5, type);
  unsigned width = ctx_.values.typeOf(inst, 3).shape.components;
  if (width == 1)
    return condition[0] ? whenTrue : whenFalse;
  if (!type.is(Kind::Vector) || type.length != width)
    fail("the condition of OpSelect must be as wide as its result");
  Components result{};
  for (unsigned i = 0; i < width; ++i)
    result[i] = componentsOf(condition[i] ? whenTrue : whenFalse)[i];
  return make(type, result);
}

Part Constants::shuffle(Instruction inst, const SpvType &type) {
  Components first = components(inst[3], type.shape.number),
             second = components(inst[4], type.shape.number);
  Components result{};
  unsigned firstWidth = checkShuffle(ctx_, inst, 3);
  for (unsigned i = 0; i < type.length; ++i)
    if (uint32_t lane = inst[5 + i]; lane != kNone)
      result[i] = lane < firstWidth ? first[lane] : second[lane - firstWidth];
  return make(type, result);
}

Part Constants::extract(Instruction inst, const SpvType &type) {
  CompositePath path(ctx_, inst, 3, 4, type);
  if (!path.component())
    return path.innermost();
  if (path.innermostType().is(Kind::Stored))
    return path.innermost().element(0);
  return make(type, {componentsOf(path.innermost())[*path.component()]});
}

Part Constants::insert(Instruction inst, const SpvType &type) {
  ctx_.values.ofType(inst, 4, type);
  const Value &object = ctx_.values[inst[3]];
  CompositePath path(ctx_, inst, 4, 5, *object.type);
  if (!path.component())
    return path.replace(object.part);
  if (path.innermostType().is(Kind::Stored))
    fail("OpCompositeInsert into a cooperative matrix is not supported in OpSpecConstantOp");
  Components vector = componentsOf(path.innermost());
  vector[*path.component()] = componentsOf(object.part)[0];
  return path.replace(make(path.innermostType(), vector));
}

} // namespace spirnir::translator
