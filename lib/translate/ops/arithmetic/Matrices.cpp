#include "translate/ops/arithmetic/Matrices.h"
#include "translate/ops/CooperativeMatrices.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

void requireFit(bool fits) {
  if (!fits)
    fail("the sizes of the operands and the result do not fit together");
}

/// Σ columnᵢ·vectorᵢ.
Instr *multiply(Context &ctx, const Matrix &matrix, Instr *vector) {
  requireFit(vector->numComponents() == matrix.numColumns &&
             vector->bitSize() == matrix.columns[0]->bitSize());
  Instr *sum = ctx.builder.alu(AluOp::fmul, vector->bitSize(), matrix.numRows(),
                               {{matrix.columns[0], channel(vector, 0)}});
  for (unsigned i = 1; i < matrix.numColumns; ++i)
    sum = multiplyAdd(ctx, matrix.columns[i], channel(vector, i), sum);
  return sum;
}

void translateVectorTimesMatrix(Context &ctx, Instruction inst) {
  Matrix matrix = matrixOperand(ctx, inst, 3);
  Instr *vector = ctx.values.shaped(inst, 2, ctx.values.typeOf(inst, 3).element->shape);
  AluSrc products[4];
  for (unsigned i = 0; i < matrix.numColumns; ++i)
    products[i] = ctx.builder.fdot(vector, matrix.columns[i]);
  ctx.values.define(inst, ctx.builder.vec({products, matrix.numColumns}));
}

Matrix transpose(Builder &builder, const Matrix &matrix) {
  Matrix result{.numColumns = matrix.numRows()};
  for (unsigned row = 0; row < result.numColumns; ++row) {
    AluSrc components[4];
    for (unsigned column = 0; column < matrix.numColumns; ++column)
      components[column] = matrix.at(column, row);
    result.columns[row] = builder.vec({components, matrix.numColumns});
  }
  return result;
}

Matrix matrixResult(Context &ctx, Instruction inst) {
  if (inst.op() == Op::Transpose)
    return transpose(ctx.builder, matrixOperand(ctx, inst, 2));
  if (inst.op() == Op::OuterProduct) {
    Instr *column = ctx.values.number(inst, 2, Number::Float);
    Instr *row = ctx.values.number(inst, 3, Number::Float);
    requireFit(row->bitSize() == column->bitSize());
    Matrix result{.numColumns = row->numComponents()};
    for (unsigned i = 0; i < result.numColumns; ++i)
      result.columns[i] = ctx.builder.fmul(column, channel(row, i));
    return result;
  }
  Matrix left = matrixOperand(ctx, inst, 2);
  if (inst.op() == Op::MatrixTimesScalar) {
    Instr *scalar =
        ctx.values.shaped(inst, 3, ctx.values.typeOf(inst, 2).element->shape.withComponents(1));
    for (unsigned i = 0; i < left.numColumns; ++i)
      left.columns[i] = ctx.builder.fmul(left.columns[i], scalar);
    return left;
  }
  Matrix right = matrixOperand(ctx, inst, 3);
  for (unsigned i = 0; i < right.numColumns; ++i)
    right.columns[i] = multiply(ctx, left, right.columns[i]);
  return right;
}

} // namespace

Matrix matrixOperand(Context &ctx, Instruction inst, uint32_t operand) {
  const Value &value = ctx.values[inst[operand]];
  if (!value.type->is(SpvType::Kind::Matrix))
    fail(ctx.describe(inst[operand]), " must be a matrix");
  Matrix matrix{.numColumns = value.type->length};
  for (unsigned i = 0; i < matrix.numColumns; ++i)
    matrix.columns[i] = ctx.values.leaf(value.part.element(i), *value.type->element);
  return matrix;
}

void defineMatrix(Context &ctx, Instruction inst, const Matrix &matrix) {
  const SpvType &type = ctx.types.result(inst);
  requireFit(type.is(SpvType::Kind::Matrix) && type.length == matrix.numColumns &&
             type.element->shape.fits(matrix.columns[0]));
  Part columns[4];
  for (unsigned i = 0; i < matrix.numColumns; ++i)
    columns[i] = matrix.columns[i];
  ctx.values.define(inst, Part::tree(ctx.scratch, {columns, matrix.numColumns}));
}

Instr *multiplyAdd(Context &ctx, AluSrc a, AluSrc b, AluSrc c) {
  Flags<InstrFlag> flags = ctx.builder.aluFlags();
  bool mayFuse = !flags.has(InstrFlag::Exact) &&
                 (!flags.has(InstrFlag::FastMath) || flags.has(InstrFlag::AllowContract));
  if (!mayFuse)
    return ctx.builder.fadd(ctx.builder.fmul(a, b), c);
  const AluSrc srcs[] = {a, b, c};
  return ctx.builder.alu(AluOp::ffma_weak, a.value->bitSize(),
                         std::max({a.numComponents, b.numComponents, c.numComponents}), srcs);
}

void translateMatrixOp(Context &ctx, Instruction inst) {
  if (inst.op() == Op::VectorTimesMatrix)
    return translateVectorTimesMatrix(ctx, inst);
  if (inst.op() == Op::MatrixTimesScalar && hasCooperativeResult(ctx, inst))
    return checked<scaleElements>(ctx, inst);
  if (inst.op() != Op::MatrixTimesVector)
    return defineMatrix(ctx, inst, matrixResult(ctx, inst));
  Matrix matrix = matrixOperand(ctx, inst, 2);
  ctx.values.define(inst, multiply(ctx, matrix, ctx.values.number(inst, 3, Number::Float)));
}

} // namespace spirnir::translator
