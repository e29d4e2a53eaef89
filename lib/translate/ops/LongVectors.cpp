// Vectors of one component, or of more than four, are trees of scalars. An instruction that works
// on each component runs its ordinary handler once a lane, with its IDs standing for scalars.
#include "translate/ops/Features.h"
#include "translate/ops/SimpleAlu.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

using Kind = SpvType::Kind;

bool isLong(Context &ctx, Instruction inst, uint32_t operand) {
  return ctx.values.typeOf(inst, operand).is(Kind::LongVector);
}

bool between(Op op, Op first, Op last) { return op >= first && op <= last; }

/// The operands that give an instruction one component for each of its result's.
struct Lanewise {
  uint32_t first = 0; ///< 0 for an instruction that does not work lane by lane.
  uint32_t count = kNone;
};

bool glslIsLanewise(spv::Glsl op) {
  using enum spv::Glsl;
  return op != Modf && op != ModfStruct && op != Frexp && op != FrexpStruct &&
         (op < Length || op > Refract);
}

Lanewise lanewiseOperands(Context &ctx, Instruction inst) {
  Op op = inst.op();
  if (simpleAlu(op).operands != Number::None || between(op, Op::ConvertFToU, Op::FConvert) ||
      between(op, Op::ShiftRightLogical, Op::ShiftLeftLogical) ||
      between(op, Op::IAddCarry, Op::SMulExtended) || between(op, Op::DPdx, Op::FwidthCoarse) ||
      between(op, Op::UCountLeadingZerosINTEL, Op::UMul32x16INTEL))
    return {2};
  if (between(op, Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor))
    return {4, 1};
  if (between(op, Op::GroupNonUniformBroadcast, Op::GroupNonUniformBroadcastFirst) ||
      between(op, Op::GroupNonUniformShuffle, Op::GroupNonUniformQuadSwap) ||
      op == Op::GroupNonUniformRotateKHR)
    return {3, 1};
  switch (op) {
  case Op::Select:
  case Op::BitCount:
  case Op::FmaKHR:
  case Op::ArithmeticFenceEXT: return {2};
  case Op::BitFieldInsert: return {2, 2};
  case Op::BitFieldSExtract:
  case Op::BitFieldUExtract:
  case Op::VectorTimesScalar:
  case Op::SubgroupFirstInvocationKHR:
  case Op::SubgroupReadInvocationKHR: return {2, 1};
  case Op::ExtInst:
    if (ExtendedSet set = setOf(ctx, inst);
        set == ExtendedSet::AmdTrinary ||
        (set == ExtendedSet::Glsl && glslIsLanewise(inst.as<spv::Glsl>(3))))
      return {kFirstArgument};
    return {};
  default: return {};
  }
}

/// The result of each lane, with the result type standing for `laneType` meanwhile.
std::span<Part> runLanes(Context &ctx, Instruction inst, Lanewise operands, const SpvType &vector,
                         const SpvType &laneType) {
  uint32_t count = std::min(operands.count, inst.numOperands() - operands.first);
  ctx.values.expand(uint64_t{vector.length} * count);
  std::span<Value> wholes = ctx.scratch.uninitialized<Value>(count);
  for (uint32_t i = 0; i < count; ++i) {
    wholes[i] = ctx.values[inst[operands.first + i]];
    if (!vector.is(Kind::LongVector) || !wholes[i].type->is(Kind::LongVector) ||
        wholes[i].type->length != vector.length)
      fail(ctx.describe(inst[operands.first + i]), " must have as many components as the result");
  }

  std::span<Part> results = ctx.scratch.uninitialized<Part>(vector.length);
  const SpvType *resultType = ctx.types.replace(inst[0], &laneType);
  for (uint32_t lane = 0; lane < vector.length; ++lane) {
    for (uint32_t i = 0; i < count; ++i)
      ctx.values.bind(
          inst[operands.first + i],
          {wholes[i].part.element(lane), wholes[i].type->element, wholes[i].region, {}});
    translateInstruction(ctx, inst);
    results[lane] = ctx.values[inst[1]].part;
  }
  ctx.types.replace(inst[0], resultType);
  for (uint32_t i = 0; i < count; ++i)
    ctx.values.bind(inst[operands.first + i], wholes[i]);
  return results;
}

void translateLanewise(Context &ctx, Instruction inst, Lanewise operands) {
  const SpvType &result = ctx.types.result(inst);
  if (!between(inst.op(), Op::IAddCarry, Op::SMulExtended))
    return ctx.values.define(
        inst, Part::tree(ctx.scratch, runLanes(ctx, inst, operands, result, pieceType(result))));

  // A struct of two vectors, from a struct of two scalars for each lane.
  auto [low, high] = resultPair(ctx, inst);
  if (!ctx.types.match(low, high))
    fail("the members of the result must be of one type");
  const SpvType *members[] = {&pieceType(low), &pieceType(low)};
  SpvType pair = result;
  pair.members = members;
  std::span<Part> lows = runLanes(ctx, inst, operands, low, pair);
  std::span<Part> highs = ctx.scratch.uninitialized<Part>(lows.size());
  for (size_t i = 0; i < lows.size(); ++i) {
    highs[i] = lows[i].element(1);
    lows[i] = lows[i].element(0);
  }
  definePair(ctx, inst, Part::tree(ctx.scratch, lows), Part::tree(ctx.scratch, highs));
}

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
  uint32_t length = type.is(Kind::LongVector) ? type.length : type.shape.components;
  if (components.size() != length || length == 0)
    fail("the result has ", counted(length, "component"), ", and is given ", components.size());
  if (!type.is(Kind::LongVector))
    return ctx.values.define(inst, ctx.builder.vec(components.from(0)));
  definePieces(ctx, inst, makePieces(ctx, length, [&](size_t i) {
                 return ctx.builder.materialize(components[i]);
               }));
}

void constructLong(Context &ctx, Instruction inst) {
  Scalars components(ctx.scratch);
  for (uint32_t operand = 2; inst.has(operand); ++operand)
    appendComponents(ctx, components, inst, operand, componentShape(ctx.types.result(inst)));
  defineComponents(ctx, inst, components);
}

void shuffleLong(Context &ctx, Instruction inst) {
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

void bitcastLong(Context &ctx, Instruction inst) {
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

Pieces anyPieces(Context &ctx, Instruction inst, uint32_t operand, const SpvType &type) {
  return piecesOf(ctx, inst, operand, type, pieceType(type).shape.number);
}

Instr *isLane(Context &ctx, Instr *index, size_t lane) {
  // A narrow index must not match the lanes whose numbers it cannot hold.
  if (index->bitSize() < 64 && lane >> index->bitSize())
    return ctx.values.zero(1, 1);
  return ctx.builder.ieq(index, ctx.values.imm(lane, index->bitSize()));
}

void extractDynamic(Context &ctx, Instruction inst) {
  Pieces lanes = anyPieces(ctx, inst, 2, ctx.values.typeOf(inst, 2));
  Instr *index = ctx.values.integer(inst, 3), *chosen = lanes[0];
  for (size_t i = 1; i < lanes.size(); ++i)
    chosen = ctx.builder.bcsel(isLane(ctx, index, i), lanes[i], chosen);
  ctx.values.define(inst, chosen);
}

void insertDynamic(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.types.result(inst);
  Pieces lanes = anyPieces(ctx, inst, 2, type);
  Instr *scalar = ctx.values.shaped(inst, 3, componentShape(type));
  Instr *index = ctx.values.integer(inst, 4);
  definePieces(ctx, inst, makePieces(ctx, lanes.size(), [&](size_t i) {
                 return ctx.builder.bcsel(isLane(ctx, index, i), scalar, lanes[i]);
               }));
}

void dotLong(Context &ctx, Instruction inst) {
  const SpvType &type = ctx.values.typeOf(inst, 2);
  resultShape(ctx, inst, Number::Float);
  Pieces a = piecesOf(ctx, inst, 2, type, Number::Float);
  ctx.values.define(inst, floatDot(ctx, a, piecesOf(ctx, inst, 3, type, Number::Float)));
}

void anyOrAll(Context &ctx, Instruction inst, AluOp op) {
  Pieces lanes = piecesOf(ctx, inst, 2, ctx.values.typeOf(inst, 2), Number::Bool);
  Instr *result = lanes[0];
  for (Instr *lane : lanes.subspan(1))
    result = ctx.builder.alu(op, {result, lane});
  ctx.values.define(inst, result);
}

/// Whether the result or an operand before `end` is a long vector, and the result is no aggregate.
bool involvesLongVector(Context &ctx, Instruction inst, uint32_t end) {
  const SpvType &result = ctx.types.result(inst);
  if (result.isTree())
    return result.is(Kind::LongVector);
  for (uint32_t operand = 2; operand < end; ++operand)
    if (isLong(ctx, inst, operand))
      return true;
  return false;
}

} // namespace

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
  bool isTree = type.is(Kind::LongVector);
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

bool translateLongVectorOp(Context &ctx, Instruction inst) {
  auto takeOver = [&](uint32_t endOfValues, auto handler, auto... more) {
    bool involved = involvesLongVector(ctx, inst, endOfValues);
    if (involved)
      handler(ctx, inst, more...);
    return involved;
  };
  switch (inst.op()) {
  case Op::CompositeConstruct: return takeOver(inst.numOperands(), constructLong);
  case Op::VectorShuffle: return takeOver(4, shuffleLong);
  case Op::Bitcast: return takeOver(3, bitcastLong);
  case Op::VectorExtractDynamic: return takeOver(3, extractDynamic);
  case Op::VectorInsertDynamic: return takeOver(3, insertDynamic);
  case Op::Dot: return takeOver(3, dotLong);
  case Op::Any: return takeOver(3, anyOrAll, AluOp::ior);
  case Op::All: return takeOver(3, anyOrAll, AluOp::iand);
  default:
    Lanewise operands = lanewiseOperands(ctx, inst);
    if (!operands.first || !isLong(ctx, inst, operands.first))
      return false;
    translateLanewise(ctx, inst, operands);
    return true;
  }
}

} // namespace spirnir::translator
