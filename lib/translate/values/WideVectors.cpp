#include "translate/values/WideVectors.h"

#include <algorithm>

namespace spirnir::translator {

using Kind = SpvType::Kind;

Value Lane::component(uint32_t operand) const {
  const Value &whole = ctx.values[inst[operand]];
  if (!whole.type->is(Kind::WideVector) || whole.type->length != ctx.types.result(inst).length)
    fail(ctx.describe(inst[operand]), " must have as many components as the result");
  return {whole.part.element(index_), whole.type->element, whole.region, {}};
}

void defineWide(Context &ctx, Instruction inst, llvm::function_ref<Instr *(const Lane &)> compute) {
  const SpvType &type = ctx.types.result(inst);
  ctx.values.expand(type.length);
  std::span<Part> lanes = ctx.scratch.uninitialized<Part>(type.length);
  for (uint32_t i = 0; i < type.length; ++i)
    lanes[i] = ctx.values.adapt(compute(Lane(ctx, inst, i)), *type.element);
  ctx.values.define(inst, Part::tree(ctx.scratch, lanes));
}

Pieces piecesOf(Context &ctx, Instruction inst, uint32_t operand, const SpvType &type,
                Number kind) {
  const SpvType &piece = pieceType(type);
  if (piece.shape.number != kind || kind == Number::None)
    fail("this instruction cannot work on the type ", ctx.describe(type.id));
  if (&piece == &type)
    return makePieces(ctx, 1, [&](size_t) { return ctx.values.shaped(inst, operand, type.shape); });
  Part whole = ctx.values.ofType(inst, operand, type);
  ctx.values.expand(type.length);
  return makePieces(ctx, type.length, [&](size_t i) {
    return ctx.values.leaf(whole.element(static_cast<uint32_t>(i)), piece);
  });
}

Part joinPieces(Context &ctx, const SpvType &type, Pieces pieces) {
  bool isTree = type.is(Kind::WideVector);
  if (pieces.size() != (isTree ? type.length : 1) || !pieceType(type).shape.fits(pieces[0]))
    fail("the type ", ctx.describe(type.id), " does not fit this result");
  if (!isTree)
    return pieces[0];
  std::span<Part> parts = ctx.scratch.uninitialized<Part>(pieces.size());
  std::ranges::copy(pieces, parts.begin());
  return Part::tree(ctx.scratch, parts);
}

void definePieces(Context &ctx, Instruction inst, Pieces pieces) {
  ctx.values.define(inst, joinPieces(ctx, ctx.types.result(inst), pieces));
}

} // namespace spirnir::translator
