#include "translate/ops/WideComposites.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

using Scalars = ArenaVector<AluSrc>;

Shape componentShape(const SpvType &type) { return pieceType(type).shape.withComponents(1); }

void appendComponents(Scalars &components, Instr *value) {
  for (unsigned i = 0; i < value->numComponents(); ++i)
    components.push(channel(value, i));
}

/// Of a scalar or a vector of any length, whose components must have the given shape.
void appendComponents(Context &ctx, Scalars &components, Instruction inst, uint32_t operand,
                      Shape shape) {
  const SpvType &type = ctx.values.typeOf(inst, operand);
  if (componentShape(type) != shape)
    fail("the components of ", ctx.describe(inst[operand]), " do not fit the result");
  for (Instr *piece : piecesOf(ctx, inst, operand, type, shape.number))
    appendComponents(components, piece);
}

void defineComponents(Context &ctx, Instruction inst, const Scalars &components) {
  const SpvType &type = ctx.types.result(inst);
  uint32_t length = type.is(Kind::WideVector) ? type.length : type.shape.components;
  if (components.size() != length || length == 0)
    fail("the result has ", counted(length, "component"), ", and is given ", components.size());
  if (!type.is(Kind::WideVector))
    return ctx.values.define(inst, ctx.builder.vec(components.from(0)));
  definePieces(ctx, inst, makePieces(ctx, length, [&](size_t i) {
                 return ctx.builder.materialize(components[i]);
               }));
}

/// The same bits as components of another size, which is at most four times as large or as small.
Scalars regroup(Context &ctx, const Scalars &from, unsigned bitSize) {
  unsigned perGroup = std::max(bitSize / from[0].value->bitSize(), 1U);
  if (from.size() % perGroup)
    fail("the operand and the result must have as many bits");
  Scalars to(ctx.scratch);
  for (size_t i = 0; i < from.size(); i += perGroup)
    appendComponents(to, ctx.builder.bitcast(ctx.builder.vec({&from[i], perGroup}), bitSize));
  return to;
}

Pieces anyPieces(Context &ctx, Instruction inst, uint32_t operand, const SpvType &type) {
  return piecesOf(ctx, inst, operand, type, pieceType(type).shape.number);
}

Instr *isLane(Context &ctx, Instr *index, size_t lane) {
  // A narrow index must not match the lanes whose numbers it cannot hold.
  if (index->bitSize() < 64 && lane >> index->bitSize())
    return ctx.prologue.zero(1, 1);
  return ctx.builder.ieq(index, ctx.prologue.imm(lane, index->bitSize()));
}

} // namespace

void constructWide(Context &ctx, Instruction inst) {
  Scalars components(ctx.scratch);
  for (uint32_t operand = 2; inst.has(operand); ++operand)
    appendComponents(ctx, components, inst, operand, componentShape(ctx.types.result(inst)));
  defineComponents(ctx, inst, components);
}

void shuffleWide(Context &ctx, Instruction inst) {
  Scalars available(ctx.scratch), chosen(ctx.scratch);
  for (uint32_t operand : {2, 3})
    appendComponents(ctx, available, inst, operand, componentShape(ctx.types.result(inst)));
  for (uint32_t operand = 4; inst.has(operand); ++operand) {
    uint32_t lane = inst[operand] == kNone ? 0 : inst[operand];
    if (lane >= available.size())
      fail("lane ", lane, " is in neither vector");
    chosen.push(available[lane]);
  }
  defineComponents(ctx, inst, chosen);
}

void bitcastWide(Context &ctx, Instruction inst) {
  Shape from = componentShape(ctx.values.typeOf(inst, 2));
  Shape to = componentShape(ctx.types.result(inst));
  if (from.number < Number::Integer || to.number < Number::Integer)
    fail("the bits of a long vector can be read only as integers or floats");
  Scalars components(ctx.scratch);
  appendComponents(ctx, components, inst, 2, from);
  if (std::max(from.bitSize, to.bitSize) > 4 * std::min(from.bitSize, to.bitSize))
    components = regroup(ctx, components, 32);
  defineComponents(ctx, inst, regroup(ctx, components, to.bitSize));
}

void extractFromWide(Context &ctx, Instruction inst) {
  Pieces lanes = anyPieces(ctx, inst, 2, ctx.values.typeOf(inst, 2));
  Instr *index = ctx.values.integer(inst, 3), *chosen = lanes[0];
  for (size_t i = 1; i < lanes.size(); ++i)
    chosen = ctx.builder.bcsel(isLane(ctx, index, i), lanes[i], chosen);
  ctx.values.define(inst, chosen);
}

void insertIntoWide(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  Pieces lanes = anyPieces(ctx, inst, 2, type);
  Instr *scalar = ctx.values.shaped(inst, 3, componentShape(type));
  Instr *index = ctx.values.integer(inst, 4);
  definePieces(ctx, inst, makePieces(ctx, lanes.size(), [&](size_t i) {
                 return ctx.builder.bcsel(isLane(ctx, index, i), scalar, lanes[i]);
               }));
}

} // namespace spirnir::translator
