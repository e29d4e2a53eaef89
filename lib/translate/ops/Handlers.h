// What each instruction of a block means. Control flow is in Structurizer.h.
#pragma once

#include "translate/Context.h"
#include "translate/ops/SimpleAlu.h"

namespace spirnir::translator {

/// The types, constants and global variables. A function must follow them.
void readDeclarations(Context &ctx);
/// Those of the entry point, once the constants are known.
void translateExecutionModes(Context &ctx);
/// Those between the block's label and its terminator.
void translateInstructions(Context &ctx, const BlockInfo &block);
/// One instruction, once its result's decorations have been read.
void translateInstruction(Context &ctx, Instruction inst);
/// A terminator that ends the invocation.
void translateHalt(Context &ctx, Instruction inst);

// Arithmetic.cpp
/// Fails unless the result is a scalar or vector of this kind.
Shape resultShape(Context &ctx, Instruction inst, Number number);
template <SimpleAlu::Form Form> void translateSimpleAlu(Context &ctx, Instruction inst);
void translateShift(Context &ctx, Instruction inst, AluOp op);
void translateBitField(Context &ctx, Instruction inst, AluOp op);
void translateBitCount(Context &ctx, Instruction inst);
void translateExtendedArithmetic(Context &ctx, Instruction inst, AluOp low, AluOp high);
void translateAnyOrAll(Context &ctx, Instruction inst, AluOp op);
void translateSelect(Context &ctx, Instruction inst);
void translateDot(Context &ctx, Instruction inst);
void translateVectorTimesScalar(Context &ctx, Instruction inst);

// Conversions.cpp
/// From bfloat16 or FP8 to a 32-bit float, which is exact, and from any float back to them.
AluOp wideningOp(ScalarKind kind);
AluOp narrowingOp(Context &ctx, Instruction inst, ScalarKind kind);
/// The kinds say how the opcode reads its operand and its result.
void translateConversion(Context &ctx, Instruction inst, ScalarKind from, ScalarKind to);
void translateBitcast(Context &ctx, Instruction inst);
void translateAddressConversion(Context &ctx, Instruction inst);

// Composites.cpp
/// Follows the literal indices of an extract or insert, down to a part or to a component of one.
class CompositePath {
public:
  /// `target` is the type that the indices must lead to.
  CompositePath(Context &ctx, Instruction inst, uint32_t composite, uint32_t firstIndex,
                const SpvType &target);

  Part innermost() const { return part_; }
  const SpvType &innermostType() const { return *type_; }
  /// Of the innermost part, which is then a vector or a cooperative matrix.
  std::optional<uint32_t> component() const { return component_; }
  /// The composite with another innermost part.
  Part replace(Part innermost) const;

private:
  Context &ctx_;
  Instruction inst_;
  Value root_;
  uint32_t firstIndex_;
  uint32_t depth_ = 0;
  Part part_;
  const SpvType *type_;
  std::optional<uint32_t> component_;
};
/// Checks the two vectors from `operand` on and the lanes after them; gives the first one's width.
unsigned checkShuffle(Context &ctx, Instruction inst, uint32_t operand);
/// The one operand of a replicated composite.
Part replicatedElement(Context &ctx, Instruction inst, const SpvType &type);
void translateCompositeConstruct(Context &ctx, Instruction inst);
void translateReplicate(Context &ctx, Instruction inst);
void translateCompositeExtract(Context &ctx, Instruction inst);
void translateCompositeInsert(Context &ctx, Instruction inst);
void translateVectorShuffle(Context &ctx, Instruction inst);
void translateExtractDynamic(Context &ctx, Instruction inst);
void translateInsertDynamic(Context &ctx, Instruction inst);
void translateCopyObject(Context &ctx, Instruction inst);

// Matrices.cpp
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

// AccessChains.cpp
void translateAccessChain(Context &ctx, Instruction inst);
/// OpPtrAccessChain and the untyped chains.
void translatePointerChain(Context &ctx, Instruction inst);
void translateArrayLength(Context &ctx, Instruction inst);
void translatePointerComparison(Context &ctx, Instruction inst);

// Memory.cpp
void translateLoad(Context &ctx, Instruction inst);
void translateStore(Context &ctx, Instruction inst);
void translateCopyMemory(Context &ctx, Instruction inst);

// The rest: images, atomics, barriers, subgroups, extended instruction sets and extensions.

/// Any instruction that has no handler above; fails by name on one that is not supported. The
/// caller checks all that it builds against the IR's rules. For an instruction that ends the
/// invocation, such as OpKill, the caller adds the halt.
void translateFeature(Context &ctx, Instruction inst);
/// An OpExtInst of GLSL.std.450 that is one ALU op, which it checks itself; false for any other.
bool translateGlslAlu(Context &ctx, Instruction inst);
/// Takes over an instruction that works on long vectors or stored types; false if it need not.
bool translateWide(Context &ctx, Instruction inst);
/// The ID of the function that a cooperative matrix instruction calls; 0 if it calls none.
uint32_t callbackOf(Context &ctx, Instruction inst);
/// Image, sampler, ray and matrix types; false if the instruction declares none of them.
bool declareOpaqueType(Context &ctx, Instruction inst);
/// Gives its name; fails by name if it is not supported, or if the device lacks it.
std::string_view requireCapability(spv::Capability capability, const Options &options);
/// Fails by name on an OpExtension or OpExtInstImport that is not supported.
void requireExtension(Instruction inst);
/// Whether an OpExtInst cannot change the meaning: debug information and NonSemantic sets.
bool isIgnorable(Context &ctx, Instruction extInst);

} // namespace spirnir::translator
