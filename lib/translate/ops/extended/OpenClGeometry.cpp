// The geometric instructions of OpenCL.std. Unless they are `fast_`, nothing overflows on the way.
#include "edit/Formula.h"
#include "translate/ops/extended/ExtendedInstructions.h"
#include "translate/ops/extended/OpenClMath.h"

namespace spirnir::translator {
namespace {

using formula::compute, formula::Term, spv::OpenCl;

/// Of the components of a scalar or vector, from the first on.
Term combined(Term vector, AluOp op) {
  auto component = [&](unsigned i) {
    return Term{vector.builder, vector.builder->materialize(channel(vector.value, i))};
  };
  Term total = component(0);
  for (unsigned i = 1; i < vector.value->numComponents(); ++i)
    total = compute(op, {total, component(i)});
  return total;
}

Term squaredLength(Term v) { return {v.builder, v.builder->fdot(v.value, v.value)}; }

/// The exponent that brings the largest component near to 1, where no square overflows or is lost.
Term exponentOfLargest(Term v) {
  return compute(AluOp::frexp_exp, {combined(magnitude(v), AluOp::fmax)});
}

Term preciseLength(Term v) {
  const Term exponent = exponentOfLargest(v);
  return scaled(squareRoot(squaredLength(scaled(v, compute(AluOp::ineg, {exponent})))), exponent);
}

// Infinite components count as 1, and the others then as 0. A zero vector stays.
Term normalized(Term v, bool isPrecise) {
  Term near = v;
  if (isPrecise) {
    near = choose(combined(isInfinite(v), AluOp::ior),
                  choose(isInfinite(v), withSignOf(1, v), v * 0), v);
    near = scaled(near, compute(AluOp::ineg, {exponentOfLargest(near)}));
  }
  const Term square = squaredLength(near);
  return choose(equal(square, 0), v, near * compute(AluOp::frsq, {square}));
}

} // namespace

void translateOpenClGeometry(Context &ctx, Instruction inst, OpenCl instruction) {
  Builder &b = ctx.builder;
  resultShape(ctx, inst, Number::Float);
  Term v{&b, ctx.values.number(inst, kFirstArgument, Number::Float)};
  auto other = [&] {
    return ctx.values.shaped(inst, kFirstArgument + 1,
                             ctx.values.typeOf(inst, kFirstArgument).shape);
  };
  if (instruction == OpenCl::cross) {
    if (v.value->numComponents() < 3)
      fail("cross needs vectors of 3 or 4 components");
    Instr *product = cross(b, v.value, other());
    if (v.value->numComponents() == 4)
      product =
          b.vec4(channel(product, 0), channel(product, 1), channel(product, 2), v.real(0).value);
    return ctx.values.define(inst, product);
  }
  if (instruction == OpenCl::normalize || instruction == OpenCl::fast_normalize)
    return ctx.values.define(inst, normalized(v, instruction == OpenCl::normalize).value);
  if (instruction == OpenCl::distance || instruction == OpenCl::fast_distance)
    v = v - Term{&b, other()};
  const bool isPrecise = instruction == OpenCl::length || instruction == OpenCl::distance;
  ctx.values.define(inst, (isPrecise ? preciseLength(v) : squareRoot(squaredLength(v))).value);
}

} // namespace spirnir::translator
