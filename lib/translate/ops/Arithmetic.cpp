// Arithmetic, comparisons and bit operations on scalars and vectors.
#include "translate/memory/Pointers.h"
#include "translate/ops/Handlers.h"
#include "translate/values/Walk.h"

namespace spirnir::translator {

Shape resultShape(Context &ctx, Instruction inst, Number number) {
  Shape shape = ctx.types.result(inst).shape;
  if (shape.number != number)
    fail("this instruction cannot give a result of type ", ctx.describe(inst[0]));
  return shape;
}

[[noreturn, gnu::cold]] static void failSimpleAlu(Context &ctx, Instruction inst) {
  ctx.values.number(inst, 2, simpleAlu(inst.op()).operands);
  fail("this instruction cannot give a result of type ", ctx.describe(inst[0]), " from ",
       ctx.describe(inst[2]));
}

template <SimpleAlu::Form Form> void translateSimpleAlu(Context &ctx, Instruction inst) {
  using enum SimpleAlu::Form;
  constexpr bool isUnary = Form == Unary || Form == Test;
  const SimpleAlu &alu = kSimpleAlu[static_cast<size_t>(inst.op())];
  const Value &first = ctx.values[inst[2]];
  const SpvType &type = ctx.types.result(inst);
  const Shape &operands = first.type->shape;
  bool fits = Form >= Test ? type.shape.number == Number::Bool &&
                                 type.shape.components == operands.components
                           : type.shape == operands;
  if (!fits || operands.number != alu.operands ||
      (Form == Unary && alu.op == AluOp::fquantize2f16 && operands.bitSize != 32)) [[unlikely]]
    failSimpleAlu(ctx, inst);

  AluSrc srcs[isUnary ? 1 : 2];
  srcs[Form == Swapped].value = ctx.values.leaf(first);
  if constexpr (!isUnary)
    srcs[Form != Swapped].value = ctx.values.shaped(inst, 3, operands);
  ctx.values.defineAs(inst, type,
                      ctx.builder.alu(alu.op, type.shape.bitSize, type.shape.components, srcs));
}

template void translateSimpleAlu<SimpleAlu::Form::Binary>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Unary>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Test>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Comparison>(Context &, Instruction);
template void translateSimpleAlu<SimpleAlu::Form::Swapped>(Context &, Instruction);

void translateShift(Context &ctx, Instruction inst, AluOp op) {
  Shape shape = resultShape(ctx, inst, Number::Integer);
  Instr *base = ctx.values.shaped(inst, 2, shape);
  Instr *shift = ctx.values.number(inst, 3, Number::Integer, shape.components);
  shift = ctx.builder.convert(shift, ScalarKind::Uint, ScalarKind::Uint, 32);
  ctx.values.define(inst, ctx.builder.alu(op, {base, shift}));
}

// The offset and the count are scalars, whatever the base is.
void translateBitField(Context &ctx, Instruction inst, AluOp op) {
  Shape shape = resultShape(ctx, inst, Number::Integer);
  unsigned count = info(op).numSrcs;
  AluSrc srcs[4];
  for (unsigned i = 0; i < count; ++i)
    srcs[i] =
        i < count - 2 ? ctx.values.shaped(inst, 2 + i, shape) : ctx.values.uint32(inst, 2 + i);
  ctx.values.define(inst, ctx.builder.alu(op, std::span(srcs, count)));
}

void translateBitCount(Context &ctx, Instruction inst) {
  Shape shape = resultShape(ctx, inst, Number::Integer);
  Instr *count = ctx.builder.bit_count(ctx.values.number(inst, 2, Number::Integer));
  ctx.values.define(inst,
                    ctx.builder.convert(count, ScalarKind::Uint, ScalarKind::Uint, shape.bitSize));
}

void translateExtendedArithmetic(Context &ctx, Instruction inst, AluOp low, AluOp high) {
  const SpvType &type = ctx.types.result(inst);
  if (!type.is(SpvType::Kind::Struct) || type.length != 2 ||
      type.child(0).shape.number != Number::Integer || type.child(0).shape != type.child(1).shape)
    fail("the result must be a struct of two integers of one type");
  Instr *a = ctx.values.shaped(inst, 2, type.child(0).shape);
  Instr *b = ctx.values.shaped(inst, 3, type.child(0).shape);
  Part halves[] = {ctx.builder.alu(low, {a, b}), ctx.builder.alu(high, {a, b})};
  ctx.values.define(inst, Part::tree(ctx.scratch, halves));
}

void translateAnyOrAll(Context &ctx, Instruction inst, AluOp op) {
  Instr *vector = ctx.values.number(inst, 2, Number::Bool);
  AluSrc result = channel(vector, 0);
  for (unsigned i = 1; i < vector->numComponents(); ++i)
    result = ctx.builder.alu(op, {result, channel(vector, i)});
  ctx.values.define(inst, result.value);
}

void translateSelect(Context &ctx, Instruction inst) {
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
  Flags<Access> access = ctx.values[inst[3]].access & ctx.values[inst[4]].access;
  ctx.values.define(inst, mapLeaves(ctx, type, whole, descend, select), access);
}

// OpDot: Σ aᵢ·bᵢ. bfloat16 has no arithmetic of its own, and any order and precision will do.
void translateDot(Context &ctx, Instruction inst) {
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

void translateVectorTimesScalar(Context &ctx, Instruction inst) {
  Shape shape = resultShape(ctx, inst, Number::Float);
  Instr *vector = ctx.values.shaped(inst, 2, shape);
  ctx.values.define(inst,
                    ctx.builder.fmul(vector, ctx.values.shaped(inst, 3, shape.withComponents(1))));
}

} // namespace spirnir::translator
