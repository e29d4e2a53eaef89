#include "translate/ops/arithmetic/Arithmetic.h"
#include "translate/memory/Pointers.h"
#include "translate/ops/CooperativeMatrices.h"
#include "translate/ops/arithmetic/Matrices.h"
#include "translate/values/OddIntegers.h"
#include "translate/values/Walk.h"

namespace spirnir::translator {
namespace {

bool givesResult(SimpleAlu alu, bool givesBooleans, const Shape &operands, const Shape &result) {
  bool fits = givesBooleans
                  ? result.number == Number::Bool && result.components == operands.components
                  : result == operands;
  return fits && operands.number == alu.operands;
}

Instr *simpleAluLane(const Lane &lane) {
  Context &ctx = lane.ctx;
  SimpleAlu alu = simpleAlu(lane.inst.op());
  Shape operands = lane.typeOf(2).shape;
  if (operands.oddWidth && alu.operands == Number::Integer && alu.op != AluOp::bitfield_reverse)
    alu.operands = Number::OddInteger;
  bool isSigned = info(alu.op).srcs[0].kind == Operand::Kind::Int;
  AluSrc srcs[2] = {extendOdd(ctx, lane.number(2, alu.operands), operands, isSigned)};
  if (!givesResult(alu, alu.form >= SimpleAlu::Form::Test, operands, lane.type().shape) ||
      (alu.op == AluOp::fquantize2f16 && operands.bitSize != 32))
    fail("this instruction cannot give a result of type ", ctx.describe(lane.inst[0]), " from ",
         ctx.describe(lane.inst[2]));
  if (info(alu.op).numSrcs == 2)
    srcs[1] = extendOdd(ctx, lane.shaped(3, operands), operands, isSigned);
  if (alu.isSwapped())
    std::swap(srcs[0], srcs[1]);
  return wrapOdd(ctx, ctx.builder.alu(alu.op, {srcs, info(alu.op).numSrcs}), lane.type().shape);
}

/// On wide vectors, odd integers, cooperative matrices, and operands that are wrong.
void translateUnusualAlu(Context &ctx, Instruction inst) {
  if (hasCooperativeResult(ctx, inst))
    return checked<translateElementArithmetic>(ctx, inst);
  componentwise<simpleAluLane>(ctx, inst);
}

Instr *selectedLane(const Lane &lane) {
  Instr *condition = lane.number(2, Number::Bool, 1);
  Instr *whenTrue = lane.shaped(3, lane.type().shape);
  return lane.ctx.builder.bcsel(condition, whenTrue, lane.shaped(4, lane.type().shape));
}

} // namespace

Instr *aluLane(const Lane &lane, AluOp op, uint32_t first) {
  const AluInfo &entry = info(op);
  Shape result = lane.shape(numberOf(entry.result));
  AluSrc srcs[3];
  for (unsigned i = 0; i < entry.numSrcs; ++i) {
    Operand wanted = entry.srcs[i];
    Shape fixed{numberOf(wanted), wanted.bitSize,
                wanted.components ? wanted.components : result.components};
    srcs[i] = lane.shaped(first + i, fixed.bitSize ? fixed : result);
  }
  return lane.ctx.builder.alu(op, {srcs, entry.numSrcs});
}

Instr *floatDot(Context &ctx, Pieces a, Pieces b) {
  Instr *sum = ctx.builder.fdot(a[0], b[0]);
  for (size_t i = 1; i < a.size(); ++i)
    sum = multiplyAdd(ctx, a[i], b[i], sum);
  return sum;
}

template <SimpleAlu::Form Form> void translateSimpleAlu(Context &ctx, Instruction inst) {
  using enum SimpleAlu::Form;
  constexpr bool isUnary = Form == Unary || Form == Test;
  const SimpleAlu &alu = kSimpleAlu[static_cast<size_t>(inst.op())];
  const Value &first = ctx.values[inst.required(2)];
  const SpvType &type = ctx.types.result(inst);
  const Shape &operands = first.type->shape;
  if (!givesResult(alu, Form >= Test, operands, type.shape) ||
      (Form == Unary && alu.op == AluOp::fquantize2f16 && operands.bitSize != 32)) [[unlikely]]
    return translateUnusualAlu(ctx, inst);

  AluSrc srcs[isUnary ? 1 : 2];
  srcs[Form == Swapped].value = ctx.values.leaf(first);
  if constexpr (!isUnary) {
    const Value &second = ctx.values[inst.required(3)];
    if (second.type->shape != operands) [[unlikely]]
      return translateUnusualAlu(ctx, inst);
    srcs[Form != Swapped].value = ctx.values.leaf(second);
  }
  ctx.values.defineAs(inst, type,
                      ctx.builder.alu(alu.op, type.shape.bitSize, type.shape.components, srcs));
}

template void translateSimpleAlu<SimpleAlu::Form::Binary>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Unary>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Test>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Comparison>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Swapped>(Context &, Instruction);

Instr *shiftLane(const Lane &lane, AluOp op) {
  Builder &b = lane.ctx.builder;
  Shape shape = lane.shape(lane.type().shape.oddWidth ? Number::OddInteger : Number::Integer);
  Instr *base = extendOdd(lane.ctx, lane.shaped(2, shape), shape, op == AluOp::ishr);
  Instr *shift = integerOfAnyWidth(lane, 3, shape.components);
  return wrapOdd(
      lane.ctx, b.alu(op, {base, b.convert(shift, ScalarKind::Uint, ScalarKind::Uint, 32)}), shape);
}

// The offset and the count are scalars, whatever the base is.
Instr *bitFieldLane(const Lane &lane, AluOp op) {
  unsigned count = info(op).numSrcs;
  AluSrc srcs[4];
  for (unsigned i = 0; i < count; ++i)
    srcs[i] = i < count - 2 ? lane.likeResult(2 + i, Number::Integer)
                            : lane.ctx.values.uint32(lane.inst, 2 + i);
  return lane.ctx.builder.alu(op, std::span(srcs, count));
}

Instr *bitCountLane(const Lane &lane) {
  return lane.resized(lane.ctx.builder.bit_count(lane.number(2, Number::Integer)));
}

Instr *scaledLane(const Lane &lane) {
  Shape shape = lane.shape(Number::Float);
  Instr *vector = lane.shaped(2, shape);
  return lane.ctx.builder.fmul(vector,
                               lane.ctx.values.shaped(lane.inst, 3, shape.withComponents(1)));
}

void translateExtendedArithmetic(Context &ctx, Instruction inst, AluOp low, AluOp high) {
  auto members = resultPair(ctx, inst);
  const SpvType &type = members.first;
  if (pieceType(type).shape.number != Number::Integer || !ctx.types.match(type, members.second))
    fail("the result must be a struct of two integers of one type");
  Pieces a = piecesOf(ctx, inst, 2, type, Number::Integer);
  Pieces b = piecesOf(ctx, inst, 3, type, Number::Integer);
  auto half = [&](AluOp op) {
    auto piece = [&](size_t i) { return ctx.builder.alu(op, {a[i], b[i]}); };
    return joinPieces(ctx, type, makePieces(ctx, a.size(), piece));
  };
  Part first = half(low);
  definePair(ctx, inst, first, half(high));
}

void translateAnyOrAll(Context &ctx, Instruction inst, AluOp op) {
  AluSrc result;
  for (Instr *piece : piecesOf(ctx, inst, 2, ctx.values.typeOf(inst, 2), Number::Bool))
    for (unsigned i = 0; i < piece->numComponents(); ++i)
      result = result.value ? ctx.builder.alu(op, {result, channel(piece, i)}) : channel(piece, i);
  ctx.values.define(inst, result.value);
}

void translateSelect(Context &ctx, Instruction inst) {
  if (isWideOperand(ctx, inst, 2))
    return componentwise<selectedLane>(ctx, inst);
  const SpvType &type = ctx.types.result(inst);
  Instr *condition = ctx.values.number(inst, 2, Number::Bool);
  if (condition->numComponents() > 1 && condition->numComponents() != type.shape.components)
    fail("the condition must be one boolean, or as many as the result has components");
  struct Choice {
    Part whenTrue, whenFalse;
  };
  Choice whole{ctx.values.ofType(inst, 3, type), ctx.values.ofType(inst, 4, type)};
  auto descend = [](Choice choice, uint32_t index) {
    return Choice{choice.whenTrue.element(index), choice.whenFalse.element(index)};
  };
  auto select = [&](Choice choice, const SpvType &leaf) -> Instr * {
    Instr *whenTrue = ctx.values.leaf(choice.whenTrue, leaf);
    Instr *chosen = ctx.builder.bcsel(condition, whenTrue, ctx.values.leaf(choice.whenFalse, leaf));
    if (!leaf.is(SpvType::Kind::Stored))
      return chosen;
    return copyStored(ctx, ctx.builder.derefCast(chosen, Mode::FunctionTemp, leaf.simple()));
  };
  ctx.values.define(inst, mapLeaves(ctx, type, whole, descend, select));
}

// OpDot: Σ aᵢ·bᵢ. bfloat16 has no arithmetic of its own, and any order and precision will do.
void translateDot(Context &ctx, Instruction inst) {
  if (const SpvType &type = ctx.values.typeOf(inst, 2); type.is(SpvType::Kind::WideVector)) {
    resultShape(ctx, inst, Number::Float);
    Pieces a = piecesOf(ctx, inst, 2, type, Number::Float);
    return ctx.values.define(inst, floatDot(ctx, a, piecesOf(ctx, inst, 3, type, Number::Float)));
  }
  Shape result = ctx.types.result(inst).shape;
  Shape shape = result.withComponents(ctx.values.typeOf(inst, 2).shape.components);
  Instr *a = ctx.values.shaped(inst, 2, shape), *b = ctx.values.shaped(inst, 3, shape);
  Builder &builder = ctx.builder;
  if (shape.number == Number::SmallFloat && shape.bitSize == 16) {
    a = builder.bf2f(a);
    return ctx.values.define(inst, builder.f2bf(builder.fdot(a, builder.bf2f(b))));
  }
  resultShape(ctx, inst, Number::Float);
  ctx.values.define(inst, builder.fdot(a, b));
}

} // namespace spirnir::translator
