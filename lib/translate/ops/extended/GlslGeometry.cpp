// The instructions of GLSL.std.450 that treat a vector or a matrix as a whole.
#include "translate/ops/arithmetic/Arithmetic.h"
#include "translate/ops/arithmetic/Matrices.h"
#include "translate/ops/extended/ExtendedInstructions.h"

namespace spirnir::translator {
namespace {

using spv::Glsl;

Pieces vectorArgument(Context &ctx, Instruction inst, uint32_t index, const SpvType &type) {
  return piecesOf(ctx, inst, kFirstArgument + index, type, Number::Float);
}

/// An argument of the result's type.
Pieces vectorArgument(Context &ctx, Instruction inst, uint32_t index) {
  return vectorArgument(ctx, inst, index, ctx.types.result(inst));
}

bool isScalar(Pieces x) { return x.size() == 1 && x[0]->numComponents() == 1; }

void defineLength(Context &ctx, Instruction inst, Pieces x) {
  resultShape(ctx, inst, Number::Float);
  Builder &b = ctx.builder;
  ctx.values.define(inst, isScalar(x) ? b.fabs(x[0]) : b.fsqrt(floatDot(ctx, x, x)));
}

Pieces difference(Context &ctx, Instruction inst, const SpvType &type) {
  Pieces p = vectorArgument(ctx, inst, 0, type), q = vectorArgument(ctx, inst, 1, type);
  return makePieces(ctx, p.size(), [&](size_t i) { return ctx.builder.fsub(p[i], q[i]); });
}

Pieces normalize(Context &ctx, Instruction inst) {
  Builder &b = ctx.builder;
  Pieces x = vectorArgument(ctx, inst, 0);
  Instr *factor = isScalar(x) ? nullptr : b.frsq(floatDot(ctx, x, x));
  return makePieces(ctx, x.size(),
                    [&](size_t i) { return factor ? b.fmul(x[i], factor) : b.fsign(x[i]); });
}

// Nref·I < 0 ? N : −N.
Pieces faceForward(Context &ctx, Instruction inst) {
  Builder &b = ctx.builder;
  Pieces normal = vectorArgument(ctx, inst, 0), incident = vectorArgument(ctx, inst, 1);
  Instr *cosine = floatDot(ctx, vectorArgument(ctx, inst, 2), incident);
  Instr *faces = b.flt(cosine, ctx.prologue.zero(cosine->bitSize(), 1));
  return makePieces(ctx, normal.size(),
                    [&](size_t i) { return b.bcsel(faces, normal[i], b.fneg(normal[i])); });
}

// I − 2(N·I)N.
Pieces reflect(Context &ctx, Instruction inst) {
  Pieces incident = vectorArgument(ctx, inst, 0), normal = vectorArgument(ctx, inst, 1);
  Instr *cosine = floatDot(ctx, normal, incident);
  Instr *factor = ctx.builder.fmul(cosine, ctx.prologue.immFloat(-2, cosine->bitSize()));
  return makePieces(ctx, normal.size(),
                    [&](size_t i) { return multiplyAdd(ctx, factor, normal[i], incident[i]); });
}

// With k = 1 − η²(1 − (N·I)²): k < 0 ? 0 : ηI − (η(N·I) + √k)N.
Pieces refract(Context &ctx, Instruction inst) {
  Builder &b = ctx.builder;
  Pieces incident = vectorArgument(ctx, inst, 0), normal = vectorArgument(ctx, inst, 1);
  unsigned bitSize = normal[0]->bitSize();
  Instr *eta = b.convert(ctx.values.number(inst, kFirstArgument + 2, Number::Float, 1),
                         ScalarKind::Float, ScalarKind::Float, bitSize);
  Instr *zero = ctx.prologue.zero(bitSize, 1), *one = ctx.prologue.immFloat(1, bitSize);
  Instr *cosine = floatDot(ctx, normal, incident);
  Instr *sineSquared = b.fsub(one, b.fmul(cosine, cosine));
  Instr *k = b.fsub(one, b.fmul(b.fmul(eta, eta), sineSquared));
  Instr *factor = multiplyAdd(ctx, eta, cosine, b.fsqrt(k));
  Instr *reflectsTotally = b.flt(k, zero);
  return makePieces(ctx, normal.size(), [&](size_t i) {
    Instr *along = b.fmul(eta, incident[i]);
    return b.bcsel(reflectsTotally, zero, b.fsub(along, b.fmul(factor, normal[i])));
  });
}

/// a·b − c·d
Instr *differenceOfProducts(Builder &builder, AluSrc a, AluSrc b, AluSrc c, AluSrc d) {
  Instr *first = builder.fmul(a, b);
  return builder.fsub(first, builder.fmul(c, d));
}

AluSrc xyz(Instr *vector) { return {vector, {}, 3}; }

} // namespace

Instr *cross(Builder &b, Instr *u, Instr *v) {
  constexpr Swizzle kYzx(1, 2, 0, 0), kZxy(2, 0, 1, 0);
  return differenceOfProducts(b, {u, kYzx, 3}, {v, kZxy, 3}, {u, kZxy, 3}, {v, kYzx, 3});
}

namespace {

/// Two columns of a 4×4 matrix, as the Plücker coordinates of the line through them. These are all
/// their 2×2 minors, from which the determinant and each cofactor follow.
struct Line {
  Instr *moment, *direction;

  Line(Builder &b, Instr *p, Instr *q)
      : moment(cross(b, p, q)),
        direction(differenceOfProducts(b, xyz(p), channel(q, 3), xyz(q), channel(p, 3))) {}
};

Instr *determinant(Builder &b, Line left, Line right) {
  Instr *first = b.fdot3(left.moment, right.direction);
  return b.fadd(first, b.fdot3(right.moment, left.direction));
}

Instr *determinant(Builder &b, const Matrix &m) {
  Instr *const *c = m.columns;
  if (m.numColumns == 2)
    return differenceOfProducts(b, m.at(0, 0), m.at(1, 1), m.at(1, 0), m.at(0, 1));
  if (m.numColumns == 3)
    return b.fdot3(c[0], cross(b, c[1], c[2]));
  Line left(b, c[0], c[1]);
  return determinant(b, left, Line(b, c[2], c[3]));
}

struct Adjugate {
  AluSrc elements[4][4]; ///< By column, then row.
  Instr *determinant;
};

Adjugate adjugate2(Builder &b, const Matrix &m) {
  Instr *below = b.fneg(m.at(0, 1)), *above = b.fneg(m.at(1, 0));
  return {{{m.at(1, 1), below}, {above, m.at(0, 0)}}, determinant(b, m)};
}

Adjugate adjugate3(Builder &b, const Matrix &m) {
  Adjugate result{};
  for (unsigned row = 0; row < 3; ++row) {
    Instr *cofactors = cross(b, m.columns[(row + 1) % 3], m.columns[(row + 2) % 3]);
    for (unsigned column = 0; column < 3; ++column)
      result.elements[column][row] = channel(cofactors, column);
  }
  result.determinant = b.fdot3(m.columns[0], result.elements[0][0].value);
  return result;
}

// A row is the plane through the other three columns: a point and a line.
Adjugate adjugate4(Context &ctx, const Matrix &m) {
  Builder &b = ctx.builder;
  const Line lines[] = {{b, m.columns[0], m.columns[1]}, {b, m.columns[2], m.columns[3]}};
  Adjugate result{};
  for (unsigned row = 0; row < 4; ++row) {
    const Line &line = lines[1 - row / 2];
    Instr *point = m.columns[row ^ 1];
    Instr *normal =
        multiplyAdd(ctx, line.moment, channel(point, 3), cross(b, point, line.direction));
    Instr *distance = b.fdot3(xyz(point), line.moment);
    Instr *&negated = row % 2 ? normal : distance;
    negated = b.fneg(negated);
    for (unsigned column = 0; column < 4; ++column)
      result.elements[column][row] = column < 3 ? channel(normal, column) : distance;
  }
  result.determinant = determinant(b, lines[0], lines[1]);
  return result;
}

Matrix inverse(Context &ctx, const Matrix &m) {
  Builder &b = ctx.builder;
  unsigned size = m.numColumns;
  Adjugate adjugate = size == 2 ? adjugate2(b, m) : size == 3 ? adjugate3(b, m) : adjugate4(ctx, m);
  Matrix result{.numColumns = size};
  for (unsigned i = 0; i < size; ++i)
    result.columns[i] = b.fdiv(b.vec({adjugate.elements[i], size}), adjugate.determinant);
  return result;
}

Matrix squareMatrix(Context &ctx, Instruction inst) {
  Matrix matrix = matrixOperand(ctx, inst, kFirstArgument);
  if (matrix.numRows() != matrix.numColumns)
    fail(ctx.describe(inst[kFirstArgument]), " must be a square matrix");
  return matrix;
}

} // namespace

void translateGlslGeometry(Context &ctx, Instruction inst, Glsl op) {
  switch (op) {
  case Glsl::Length:
    return defineLength(ctx, inst,
                        vectorArgument(ctx, inst, 0, ctx.values.typeOf(inst, kFirstArgument)));
  case Glsl::Distance:
    return defineLength(ctx, inst, difference(ctx, inst, ctx.values.typeOf(inst, kFirstArgument)));
  case Glsl::Normalize: return definePieces(ctx, inst, normalize(ctx, inst));
  case Glsl::FaceForward: return definePieces(ctx, inst, faceForward(ctx, inst));
  case Glsl::Reflect: return definePieces(ctx, inst, reflect(ctx, inst));
  case Glsl::Refract: return definePieces(ctx, inst, refract(ctx, inst));
  case Glsl::Cross: {
    Shape shape = resultShape(ctx, inst, Number::Float).withComponents(3);
    Instr *u = ctx.values.shaped(inst, kFirstArgument, shape);
    Instr *v = ctx.values.shaped(inst, kFirstArgument + 1, shape);
    return ctx.values.define(inst, cross(ctx.builder, u, v));
  }
  case Glsl::Determinant:
    resultShape(ctx, inst, Number::Float);
    return ctx.values.define(inst, determinant(ctx.builder, squareMatrix(ctx, inst)));
  case Glsl::MatrixInverse: return defineMatrix(ctx, inst, inverse(ctx, squareMatrix(ctx, inst)));
  default: failUnsupported("the GLSL.std.450 instruction ", op);
  }
}

} // namespace spirnir::translator
