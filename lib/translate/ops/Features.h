// The instructions beyond the translator's core, a file a topic.
//
// Everything that these handlers build is checked against the IR's rules afterwards, so they do not
// repeat what the op tables say about sizes. They check what the IR cannot see: that an operand is
// the kind of number that it is read as, and that no operand or mask bit goes unread.
#pragma once

#include "translate/memory/Pointers.h"
#include "translate/ops/Handlers.h"

namespace spirnir::translator {

// Operands.cpp

/// Extends or truncates an integer, read as the given kind, to the result's size.
void defineInteger(Context &ctx, Instruction inst, Instr *value,
                   ScalarKind kind = ScalarKind::Uint);
/// A scalar or vector of any kind.
Instr *anyNumber(Context &ctx, Instruction inst, uint32_t operand);
/// A scalar constant that fits 32 bits.
uint32_t constantOperand(Context &ctx, Instruction inst, uint32_t operand);
/// A pointer, a handle or a stored value.
DerefInstr *derefOperand(Context &ctx, Instruction inst, uint32_t operand);
/// The members of the result, which must be a struct of two.
std::pair<const SpvType &, const SpvType &> resultPair(Context &ctx, Instruction inst);
void definePair(Context &ctx, Instruction inst, Part first, Part second);

template <spv::GrammarEnum Enum> [[noreturn]] void failUnsupported(const char *what, Enum value) {
  fail(what, spv::describe(value), " is not supported");
}

// Intrinsics.cpp

/// Fails in a stage that cannot have the intrinsic.
void requireStage(Context &ctx, Intrinsic op);
void requireDerivatives(Context &ctx);

/// Gathers the sources of one intrinsic, reading each operand as the intrinsic's table row asks.
class IntrinsicBuilder {
public:
  IntrinsicBuilder(Context &ctx, Instruction inst, Intrinsic op);

  IntrinsicBuilder &add(Instr *source);
  /// `count` operands from `first` on, or as many as the intrinsic still lacks.
  IntrinsicBuilder &read(uint32_t first, uint32_t count = kNone);
  /// Gives the sources that are still missing one value.
  IntrinsicBuilder &pad(Instr *filler);
  IntrinsicInstr *build(std::initializer_list<AttrValue> attrs = {});
  /// Builds it, as the instruction's result if it has one.
  void define(std::initializer_list<AttrValue> attrs = {});

private:
  Instr *source(uint32_t operand, Operand wanted);

  Context &ctx_;
  Instruction inst_;
  Intrinsic op_;
  unsigned numSrcs_ = 0;
  Instr *srcs_[IntrinsicInfo::kMaxSrcs];
};

/// An instruction whose operands are the intrinsic's sources, in order.
void translatePlain(Context &ctx, Instruction inst, Intrinsic op);

// LongVectors.cpp

/// A scalar or vector of any length: its one IR value, or each scalar of a long vector.
using Pieces = std::span<Instr *const>;

/// The type of each piece.
inline const SpvType &pieceType(const SpvType &type) {
  return type.is(SpvType::Kind::LongVector) ? *type.element : type;
}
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
bool translateLongVectorOp(Context &ctx, Instruction inst);

// ExtendedSets.cpp, Glsl.cpp, GlslGeometry.cpp and AmdSets.cpp

/// Of OpExtInst: after the result, the set and the number of the instruction.
inline constexpr uint32_t kFirstArgument = 4;

enum class ExtendedSet : uint8_t {
  Glsl,
  Ignorable,
  AmdTrinary,
  AmdBallot,
  AmdGcn,
  AmdExplicitVertex,
};
/// For an OpExtInstImport; fails by name on a set that is not supported.
ExtendedSet importedSet(Instruction import);
ExtendedSet setOf(Context &ctx, Instruction extInst);
void translateExtInst(Context &ctx, Instruction inst);
void translateGlsl(Context &ctx, Instruction inst);
void translateGlslGeometry(Context &ctx, Instruction inst, spv::Glsl op);
void translateInterpolation(Context &ctx, Instruction inst, Intrinsic op);
/// One ALU op, whose sources are the operands from `first` on.
void translateAlu(Context &ctx, Instruction inst, AluOp op, uint32_t first);
Instr *floatDot(Context &ctx, Pieces a, Pieces b);
void translateAmdTrinary(Context &ctx, Instruction inst);
void translateAmdBallot(Context &ctx, Instruction inst);
void translateAmdGcn(Context &ctx, Instruction inst);

// Sampling.cpp and StorageImages.cpp

/// What the opcode of a sampling instruction says.
struct Sampling {
  TexOp op = TexOp::Tex; ///< Image operands refine Tex to Txb, Txl to Txd, and Txf to TxfMs.
  bool projects = false;
  bool compares = false;
  bool sparse = false;
};
void translateSampledImage(Context &ctx, Instruction inst);
void translateImageOfSampledImage(Context &ctx, Instruction inst);
void translateSampling(Context &ctx, Instruction inst, Sampling how);
void translateImageQuery(Context &ctx, Instruction inst, TexOp op);
void translateImageRead(Context &ctx, Instruction inst, bool sparse);
void translateImageWrite(Context &ctx, Instruction inst);
void translateTexelPointer(Context &ctx, Instruction inst);
void translateTileRead(Context &ctx, Instruction inst, Intrinsic op);

// MemoryModel.cpp

void translateAtomicUpdate(Context &ctx, Instruction inst, AtomicOp op);
void translateAtomicLoad(Context &ctx, Instruction inst);
void translateAtomicStore(Context &ctx, Instruction inst);
void translateCompareExchange(Context &ctx, Instruction inst);
void translateControlBarrier(Context &ctx, Instruction inst);
void translateMemoryBarrier(Context &ctx, Instruction inst);

// Subgroups.cpp

void translateGroupOp(Context &ctx, Instruction inst, Intrinsic op);
void translateReduction(Context &ctx, Instruction inst, AluOp op, bool onBooleans);
void translateAllEqual(Context &ctx, Instruction inst);
void translateBallotBitCount(Context &ctx, Instruction inst);
void translateQuadSwap(Context &ctx, Instruction inst);
void translateRotate(Context &ctx, Instruction inst);
void translatePartition(Context &ctx, Instruction inst);

// Invocations.cpp

void translateStreamOp(Context &ctx, Instruction inst, Intrinsic op);
void translateEmitMeshTasks(Context &ctx, Instruction inst);
void translateAbort(Context &ctx, Instruction inst);
/// The result is 64 bits, as one integer or two.
void defineClock(Context &ctx, Instruction inst, Scope scope);

// Hints.cpp

void translateAssume(Context &ctx, Instruction inst);
void translateExpect(Context &ctx, Instruction inst);
void translateFreeze(Context &ctx, Instruction inst);

// DotProducts.cpp and IntegerFunctions.cpp

/// The kinds say how the two vectors are read.
void translateIntegerDot(Context &ctx, Instruction inst, ScalarKind first, ScalarKind second,
                         bool accumulates);
void translateMixedDot(Context &ctx, Instruction inst, unsigned components);
/// False if the instruction is none of SPV_INTEL_shader_integer_functions2.
bool translateIntegerFunction(Context &ctx, Instruction inst);

// Rays.cpp

/// False if the instruction is not about rays.
bool translateRayOp(Context &ctx, Instruction inst);
bool translateRayProperty(Context &ctx, Instruction inst);

// Descriptors.cpp

void translateBufferPointer(Context &ctx, Instruction inst);
void translateRawAccessChain(Context &ctx, Instruction inst);

// CooperativeMatrices.cpp

/// False if the instruction is not one of those that only cooperative matrices and tensors have.
bool translateCooperativeOp(Context &ctx, Instruction inst);
/// An ordinary instruction on a cooperative matrix; false if its ordinary handler takes that.
bool translateElementwiseOp(Context &ctx, Instruction inst);

} // namespace spirnir::translator
