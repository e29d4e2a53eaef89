// The IR's vectors have 2 to 4 components. A vector of any other length is wide: its value is a
// tree of scalars. Handlers reach vectors of every length in one of two ways, and need not know
// which they have.
//
// One that works on each component alone computes a *lane*: all of a scalar or a vector that the IR
// has, or one component of a wide one. One that works across components takes its operands as
// *pieces*, which are all the lanes at once.
#pragma once

#include "translate/values/Operands.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spirnir::translator {

/// The type of each lane or piece.
inline const SpvType &pieceType(const SpvType &type) {
  return type.is(SpvType::Kind::WideVector) ? *type.element : type;
}

/// Of a scalar or a vector of any length.
inline uint32_t widthOf(const SpvType &type) {
  return type.is(SpvType::Kind::WideVector) ? type.length : type.shape.components;
}

inline bool hasWideResult(Context &ctx, Instruction inst) {
  return ctx.types.result(inst).is(SpvType::Kind::WideVector);
}
inline bool isWideOperand(Context &ctx, Instruction inst, uint32_t operand) {
  return ctx.values.typeOf(inst, operand).is(SpvType::Kind::WideVector);
}

/// One lane of an instruction's result, and the same lane of its operands. An operand that all
/// lanes share, such as a bit offset, is read through `ctx.values` as usual.
class Lane {
public:
  /// With no index, the whole instruction.
  Lane(Context &ctx, Instruction inst, uint32_t index = kNone)
      : ctx(ctx), inst(inst), index_(index) {}

  bool isWhole() const { return index_ == kNone; }
  const SpvType &type() const {
    const SpvType &result = ctx.types.result(inst);
    return isWhole() ? result : *result.element;
  }
  /// Of the result, which must be of this kind.
  Shape shape(Number kind) const { return resultShape(ctx, type(), kind); }

  Value operator[](uint32_t operand) const {
    return isWhole() ? ctx.values[inst[operand]] : component(operand);
  }
  // These are as in Values.
  const SpvType &typeOf(uint32_t operand) const { return *(*this)[operand].type; }
  Instr *leaf(uint32_t operand) const { return ctx.values.leaf((*this)[operand]); }
  Instr *shaped(uint32_t operand, Shape shape) const {
    return ctx.values.shaped((*this)[operand], inst[operand], shape);
  }
  Instr *number(uint32_t operand, Number kind, unsigned components = 0) const {
    return ctx.values.number((*this)[operand], inst[operand], kind, components);
  }
  /// An operand with the result's shape, which must be of this kind.
  Instr *likeResult(uint32_t operand, Number kind) const { return shaped(operand, shape(kind)); }
  /// An integer, read as the given kind, extended or truncated to the result's size.
  Instr *resized(Instr *value, ScalarKind kind = ScalarKind::Uint) const {
    return ctx.builder.convert(value, kind, kind, shape(Number::Integer).bitSize);
  }

  Context &ctx;
  const Instruction inst;

private:
  Value component(uint32_t operand) const;

  uint32_t index_;
};

void defineWide(Context &ctx, Instruction inst, llvm::function_ref<Instr *(const Lane &)> compute);

/// Defines the result from what `compute(lane)` gives for each of its lanes.
template <class Compute> void defineByLane(Context &ctx, Instruction inst, Compute compute) {
  if (hasWideResult(ctx, inst)) [[unlikely]]
    return defineWide(ctx, inst, compute);
  ctx.values.define(inst, compute(Lane(ctx, inst)));
}

/// The handler for an instruction whose lanes `Compute(lane, Arguments...)` gives.
template <auto Compute, auto... Arguments> void componentwise(Context &ctx, Instruction inst) {
  defineByLane(ctx, inst, [](const Lane &lane) { return Compute(lane, Arguments...); });
}

using Pieces = std::span<Instr *const>;

/// Fails unless the operand has the given type, whose pieces are of the given kind.
Pieces piecesOf(Context &ctx, Instruction inst, uint32_t operand, const SpvType &type, Number kind);
/// Fails unless they make a value of the type.
Part joinPieces(Context &ctx, const SpvType &type, Pieces pieces);
void definePieces(Context &ctx, Instruction inst, Pieces pieces);
template <class Make> Pieces makePieces(Context &ctx, size_t count, Make make) {
  std::span<Instr *> pieces = ctx.scratch.uninitialized<Instr *>(count);
  for (size_t i = 0; i < count; ++i)
    pieces[i] = make(i);
  return pieces;
}

} // namespace spirnir::translator
