// OpenCL.std: the instructions that move vectors to and from memory, and that shuffle them.
#include "translate/memory/Pointers.h"
#include "translate/ops/extended/ExtendedInstructions.h"
#include "translate/ops/extended/OpenClMath.h"
#include "translate/ops/kernel/Rounding.h"

#include <llvm/ADT/SmallVector.h>

namespace spirnir::translator {

namespace {

using spv::OpenCl;

/// Where `count` scalars lie: so many vectors after a pointer to scalars.
struct Run {
  /// The offset is at `operand`, and the pointer follows it. Aligned vectors of three are four
  /// apart.
  Run(Context &ctx, Instruction inst, uint32_t operand, const SpvType &value, bool ofHalves,
      bool isAligned)
      : count(widthOf(value)) {
    const SpvType *scalar = ctx.values.typeOf(inst, operand + 1).element;
    Shape component = pieceType(value).shape.withComponents(1);
    bool fits =
        scalar && (ofHalves ? scalar->shape == Shape{Number::Float, 16, 1} &&
                                  component.number == Number::Float
                            : scalar->shape == component && component.number >= Number::Integer);
    if (!fits || count > kMostComponents)
      fail(ctx.describe(inst[operand + 1]), " must point to ",
           ofHalves ? "half floats" : "the components of the vector");
    Pointer base = pointerOperand(ctx, inst, operand + 1);
    bytes = scalar->shape.bitSize / 8U;
    DerefInstr *start =
        ctx.builder.derefPtrAsArray(toDeref(ctx, base), ctx.values.integer(inst, operand),
                                    bytes * (isAligned ? std::bit_ceil(count) : count));
    const Type *own = scalar->simple();
    const Type *whole = value.is(SpvType::Kind::WideVector)
                            ? ctx.shader.types().array(own, count, bytes)
                            : Type::get(own->scalarKind(), own->bitSize(), count);
    pointer = {.deref = whole == own ? start : ctx.builder.derefCast(start, start->mode(), whole),
               .access = base.access};
  }

  DerefInstr *piece(Context &ctx, size_t index) const {
    return pointer.deref->type()->isValue()
               ? pointer.deref
               : ctx.builder.derefArray(pointer.deref, ctx.prologue.imm(index));
  }
  size_t numPieces() const { return pointer.deref->type()->isValue() ? 1 : count; }

  static constexpr uint32_t kMostComponents = 16;
  uint32_t count, bytes = 0;
  Pointer pointer;
};

void loadVector(Context &ctx, Instruction inst, bool ofHalves, bool isAligned) {
  const SpvType &type = ctx.types.result(inst);
  Run run(ctx, inst, kFirstArgument, type, ofHalves, isAligned);
  definePieces(
      ctx, inst, makePieces(ctx, run.numPieces(), [&](size_t i) {
        Instr *value = ctx.builder.load(run.piece(ctx, i), accessOf(run.pointer), run.bytes);
        return ofHalves ? roundFloat(ctx, value, pieceType(type).shape.bitSize, {}) : value;
      }));
}

void storeVector(Context &ctx, Instruction inst, bool ofHalves, bool isAligned) {
  const SpvType &type = ctx.values.typeOf(inst, kFirstArgument);
  Run run(ctx, inst, kFirstArgument + 1, type, ofHalves, isAligned);
  if (isReadOnly(run.pointer.deref->mode()))
    fail("memory of mode ", run.pointer.deref->mode(), " cannot be written");
  constexpr uint32_t kMode = kFirstArgument + 3;
  auto mode = inst.has(kMode) ? inst.as<spv::FPRoundingMode>(kMode) : spv::FPRoundingMode::RTE;
  Pieces pieces = piecesOf(ctx, inst, kFirstArgument, type, pieceType(type).shape.number);
  for (size_t i = 0; i < pieces.size(); ++i) {
    Instr *value = ofHalves ? roundFloat(ctx, pieces[i], 16, mode) : pieces[i];
    ctx.builder.store(run.piece(ctx, i), value, 0xf, accessOf(run.pointer), run.bytes);
  }
}

/// Each bit of an index halves the components that it can still choose.
void shuffleByMask(Context &ctx, Instruction inst, uint32_t numVectors) {
  Builder &b = ctx.builder;
  Shape component = pieceType(ctx.types.result(inst)).shape.withComponents(1);
  llvm::SmallVector<AluSrc, 32> all;
  for (uint32_t operand = kFirstArgument; operand < kFirstArgument + numVectors; ++operand) {
    const SpvType &type = ctx.values.typeOf(inst, operand);
    for (Instr *piece : piecesOf(ctx, inst, operand, type, component.number))
      for (unsigned i = 0; i < piece->numComponents(); ++i)
        all.push_back(channel(piece, i));
    if (pieceType(type).shape.bitSize != component.bitSize || !std::has_single_bit(all.size()) ||
        widthOf(type) > Run::kMostComponents)
      fail(ctx.describe(inst[operand]), " must be 2, 4, 8 or 16 of the result's components");
  }
  defineByLane(ctx, inst, [&](const Lane &lane) {
    Instr *index =
        lane.number(kFirstArgument + numVectors, Number::Integer, lane.type().shape.components);
    llvm::SmallVector<AluSrc, 32> left = all;
    for (uint64_t bit = 1; left.size() > 1; bit *= 2) {
      Instr *masked = b.iand(index, ctx.prologue.imm(bit, index->bitSize()));
      Instr *isOdd = b.ine(masked, ctx.prologue.zero(index->bitSize(), 1));
      for (size_t i = 0; i < left.size() / 2; ++i)
        left[i] = b.bcsel(isOdd, left[2 * i + 1], left[2 * i]);
      left.truncate(left.size() / 2);
    }
    return b.materialize(left[0]);
  });
}

} // namespace

void translateOpenCl(Context &ctx, Instruction inst) {
  if (!ctx.isKernel())
    fail("only a kernel may use OpenCL.std");
  switch (inst.as<OpenCl>(3)) {
  case OpenCl::vloadn: return loadVector(ctx, inst, false, false);
  case OpenCl::vload_half:
  case OpenCl::vload_halfn: return loadVector(ctx, inst, true, false);
  case OpenCl::vloada_halfn: return loadVector(ctx, inst, true, true);
  case OpenCl::vstoren: return storeVector(ctx, inst, false, false);
  case OpenCl::vstore_half:
  case OpenCl::vstore_half_r:
  case OpenCl::vstore_halfn:
  case OpenCl::vstore_halfn_r: return storeVector(ctx, inst, true, false);
  case OpenCl::vstorea_halfn:
  case OpenCl::vstorea_halfn_r: return storeVector(ctx, inst, true, true);
  case OpenCl::shuffle: return shuffleByMask(ctx, inst, 1);
  case OpenCl::shuffle2: return shuffleByMask(ctx, inst, 2);
  case OpenCl::printf: return translatePrintf(ctx, inst);
  // It changes only how long a later load takes.
  case OpenCl::prefetch: pointerOperand(ctx, inst, kFirstArgument); return;
  default: return translateOpenClMath(ctx, inst);
  }
}

} // namespace spirnir::translator
