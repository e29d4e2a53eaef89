// OpSpecConstantOp: the opcode is operand 2, and that opcode's own operands follow it.
#include "translate/values/CompositeRules.h"
#include "translate/values/SimpleAlu.h"
#include "translate/values/SmallFloats.h"
#include "translate/values/WideVectors.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace spirnir::translator {

using Kind = SpvType::Kind;

namespace {

Components operandOf(const Lane &lane, uint32_t operand, Number kind) {
  Value value = lane[operand];
  if (value.type->shape.number != kind || kind == Number::None)
    fail(lane.ctx.describe(lane.inst[operand]), " is of the wrong type for this operation");
  return componentsOf(value.part);
}

uint64_t componentOf(const Value &vector, uint32_t index) {
  return vector.type->is(Kind::WideVector) ? componentsOf(vector.part.element(index))[0]
                                           : componentsOf(vector.part)[index];
}

} // namespace

Part Constants::operation(Instruction inst, const SpvType &type) {
  auto op = static_cast<Op>(std::min<uint32_t>(inst[2], UINT16_MAX));
  SimpleAlu alu = simpleAlu(op);
  bool isForKernels = (alu.operands == Number::Float && op != Op::QuantizeToF16) ||
                      op == Op::Bitcast || (op >= Op::ConvertFToU && op <= Op::ConvertUToF);
  if (isForKernels && !ctx_.capabilities.has(spv::Capability::Kernel))
    ctx_.warn(inst, "only a kernel may have ", spv::name(op), " in OpSpecConstantOp");
  switch (op) {
  case Op::VectorShuffle: return shuffle(inst, type);
  case Op::CompositeExtract: return extract(inst, type);
  case Op::CompositeInsert: return insert(inst, type);
  case Op::Bitcast: return bitcast(inst, type);
  default: break;
  }
  if (!type.is(Kind::WideVector) || (op == Op::Select && !isWideOperand(ctx_, inst, 3)))
    return laneOfOperation(Lane(ctx_, inst), op);
  ctx_.values.expand(type.length);
  std::span<Part> lanes = ctx_.scratch.uninitialized<Part>(type.length);
  for (uint32_t i = 0; i < type.length; ++i)
    lanes[i] = laneOfOperation(Lane(ctx_, inst, i), op);
  return Part::tree(ctx_.scratch, lanes);
}

Part Constants::laneOfOperation(const Lane &lane, Op op) {
  using enum ScalarKind;
  auto shift = [&](AluOp alu) {
    return make(lane.type(), arithmetic(lane, alu, Number::Integer, false));
  };
  auto convert = [&](ScalarKind from, ScalarKind to) {
    return make(lane.type(), conversion(lane, from, to));
  };
  switch (op) {
  case Op::Select: return select(lane);
  case Op::SConvert: return convert(Int, Int);
  case Op::UConvert: return convert(Uint, Uint);
  case Op::FConvert: return convert(Float, Float);
  case Op::ConvertFToS: return convert(Float, Int);
  case Op::ConvertFToU: return convert(Float, Uint);
  case Op::ConvertSToF: return convert(Int, Float);
  case Op::ConvertUToF: return convert(Uint, Float);
  case Op::ShiftLeftLogical: return shift(AluOp::ishl);
  case Op::ShiftRightLogical: return shift(AluOp::ushr);
  case Op::ShiftRightArithmetic: return shift(AluOp::ishr);
  default: break;
  }
  SimpleAlu alu = simpleAlu(op);
  if (alu.operands == Number::None)
    fail(spv::describe(op), " is not supported in OpSpecConstantOp");
  return make(lane.type(), arithmetic(lane, alu.op, alu.operands, alu.isSwapped()));
}

Components Constants::arithmetic(const Lane &lane, AluOp op, Number operands, bool swapped) {
  const AluInfo &entry = info(op);
  Shape result = lane.type().shape, shape = lane.typeOf(3).shape;
  Components srcs[2] = {};
  bool fits =
      result.number == (entry.result.kind == Operand::Kind::Bool ? Number::Bool : operands) &&
      result.bitSize == (entry.result.bitSize ? entry.result.bitSize : shape.bitSize);
  for (unsigned i = 0; i < entry.numSrcs; ++i) {
    srcs[swapped ? 1 - i : i] = operandOf(lane, 3 + i, operands);
    Shape own = lane.typeOf(3 + i).shape;
    fits &= own.components == result.components && (entry.srcs[i].bitSize || own == shape);
  }
  if (!fits || (op == AluOp::fquantize2f16 && shape.bitSize != 32))
    fail("the operands of ", spv::name(lane.inst.as<Op>(2)), " do not fit its result type");
  return spirnir::evaluate(op, shape.bitSize, shape.components, {srcs, entry.numSrcs});
}

Components Constants::conversion(const Lane &lane, ScalarKind from, ScalarKind to) {
  const SpvType &source = lane.typeOf(3), &type = lane.type();
  if (!isReadAs(source, from) || !isReadAs(type, to) ||
      source.shape.components != type.shape.components)
    fail(spv::name(lane.inst.as<Op>(2)), " cannot convert ", ctx_.describe(source.id), " to ",
         ctx_.describe(type.id));
  Components value = componentsOf(lane[3].part);
  unsigned bitSize = source.shape.bitSize;
  auto apply = [&](AluOp op) {
    value = spirnir::evaluate(op, bitSize, type.shape.components, {&value, 1}, floatControls());
    bitSize = info(op).result.bitSize;
  };
  if (source.shape.number == Number::SmallFloat)
    apply(wideningOp(source.simple()->scalarKind()));
  if (type.shape.number != Number::SmallFloat) {
    apply(*conversionOp(from, to, type.shape.bitSize));
    return value;
  }
  if (from != ScalarKind::Float)
    apply(*conversionOp(from, to, 32));
  apply(narrowingOp(ctx_, lane.inst, type.simple()->scalarKind()));
  return value;
}

template <class Get> Part Constants::gather(const SpvType &type, Get get) {
  if (!type.is(Kind::WideVector)) {
    Components components{};
    for (uint32_t i = 0; i < type.length; ++i)
      components[i] = get(i);
    return make(type, components);
  }
  ctx_.values.expand(type.length);
  std::span<Part> lanes = ctx_.scratch.uninitialized<Part>(type.length);
  for (uint32_t i = 0; i < type.length; ++i)
    lanes[i] = make(*type.element, {get(i)});
  return Part::tree(ctx_.scratch, lanes);
}

Part Constants::bitcast(Instruction inst, const SpvType &type) {
  const Value &source = ctx_.values[inst[3]];
  Shape from = pieceType(*source.type).shape, to = pieceType(type).shape;
  if (from.number < Number::Integer || to.number < Number::Integer ||
      uint64_t{from.bitSize} * widthOf(*source.type) != uint64_t{to.bitSize} * widthOf(type))
    fail("the bits of ", ctx_.describe(source.type->id), " cannot be read as ",
         ctx_.describe(type.id));
  return gather(type, [&](uint32_t index) {
    uint64_t bits = 0;
    for (unsigned done = 0; done < to.bitSize; done += from.bitSize) {
      uint64_t at = uint64_t{index} * to.bitSize + done;
      bits |= componentOf(source, static_cast<uint32_t>(at / from.bitSize)) >> at % from.bitSize
                                                                                   << done;
    }
    return bits;
  });
}

/// The shader gets its execution modes only after the constants, which some of them name.
FloatControls Constants::floatControls() {
  if (floatControls_)
    return *floatControls_;
  FloatControls controls;
  for (uint32_t offset : ctx_.executionModes()) {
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

Part Constants::select(const Lane &lane) {
  const SpvType &type = lane.type();
  for (uint32_t operand : {4, 5})
    ctx_.values.ofType(lane.inst, operand, ctx_.types.result(lane.inst));
  Components condition = operandOf(lane, 3, Number::Bool);
  Part whenTrue = lane[4].part, whenFalse = lane[5].part;
  unsigned width = lane.typeOf(3).shape.components;
  if (width == 1)
    return condition[0] ? whenTrue : whenFalse;
  if (!type.is(Kind::Vector) || type.length != width)
    fail("the condition of OpSelect must be as wide as its result");
  return gather(type,
                [&](uint32_t i) { return componentsOf(condition[i] ? whenTrue : whenFalse)[i]; });
}

Part Constants::shuffle(Instruction inst, const SpvType &type) {
  uint32_t firstWidth = checkShuffle(ctx_, inst, 3);
  const Value &first = ctx_.values[inst[3]], &second = ctx_.values[inst[4]];
  return gather(type, [&](uint32_t i) -> uint64_t {
    uint32_t lane = inst[5 + i];
    if (lane == kNone)
      return 0;
    return lane < firstWidth ? componentOf(first, lane) : componentOf(second, lane - firstWidth);
  });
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

std::string Constants::describeSpecializations(uint32_t id) {
  constexpr size_t kMostFollowed = 64;
  llvm::SmallVector<uint32_t, 8> found{id};
  std::string text;
  for (size_t i = 0; i < found.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
    Instruction inst = ctx_.module.definition(found[i]);
    if (inst.op() >= Op::SpecConstantTrue && inst.op() <= Op::SpecConstant)
      text += concat(text.empty() ? "" : ", ", ctx_.describe(found[i]), " = ",
                     componentsOf(ctx_.values[found[i]].part)[0]);
    if (inst.op() != Op::SpecConstantOp && inst.op() != Op::SpecConstantComposite)
      continue;
    bool isOperation = inst.op() == Op::SpecConstantOp;
    uint32_t end = !isOperation                             ? inst.numOperands()
                   : inst.as<Op>(2) == Op::CompositeExtract ? 4
                   : inst.as<Op>(2) == Op::Select           ? 6
                                                            : std::min(inst.numOperands(), 5U);
    for (uint32_t operand = 2 + isOperation; operand < end && found.size() < kMostFollowed;
         ++operand)
      if (!std::ranges::count(found, inst[operand]))
        found.push_back(inst[operand]);
  }
  return text;
}

} // namespace spirnir::translator
