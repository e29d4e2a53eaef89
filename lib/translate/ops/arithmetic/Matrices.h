// Matrix arithmetic, one column vector at a time.
#pragma once

#include "translate/Handler.h"

namespace spirnir::translator {

struct Matrix {
  Instr *columns[4] = {};
  unsigned numColumns = 0;

  unsigned numRows() const { return columns[0]->numComponents(); }
  AluSrc at(unsigned column, unsigned row) const { return channel(columns[column], row); }
};
Matrix matrixOperand(Context &ctx, Instruction inst, uint32_t operand);
void defineMatrix(Context &ctx, Instruction inst, const Matrix &matrix);
/// a * b + c, fused only if the instruction allows it.
Instr *multiplyAdd(Context &ctx, AluSrc a, AluSrc b, AluSrc c);
void translateMatrixOp(Context &ctx, Instruction inst);

inline constexpr HandlerRow kMatrixHandlers[] = {
    {Op::Transpose, translateMatrixOp},         {Op::OuterProduct, translateMatrixOp},
    {Op::MatrixTimesScalar, translateMatrixOp}, {Op::MatrixTimesVector, translateMatrixOp},
    {Op::VectorTimesMatrix, translateMatrixOp}, {Op::MatrixTimesMatrix, translateMatrixOp},
};

} // namespace spirnir::translator
