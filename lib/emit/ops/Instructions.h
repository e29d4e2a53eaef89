// The writers of instructions, by topic. One that returns a value returns the instruction's result,
// in whatever type came out, or nothing if it has none.
#pragma once

#include "emit/body/Places.h"

#include <optional>

namespace spirnir::emit {

// ControlFlow.cpp
void writeFunction(Context &context, Inference &inference, const Function &function);

// Instructions.cpp
/// Any but a phi or a jump.
void writeInstr(Body &body, const Instr &instr);
/// An instruction whose last operands are the intrinsic's sources, in order.
Value writePlain(Body &body, const IntrinsicInstr &instr, Op op, Args args = {});

// Alu.cpp
Value writeAlu(Body &body, const AluInstr &alu);

// Expansions.cpp
/// The ops that take several instructions, or none of SPIR-V's core.
Value expandAlu(Body &body, const AluInstr &alu, ValueType type, llvm::ArrayRef<Value> srcs);

// Pointers.cpp
void writeDeref(Body &body, const DerefInstr &deref);
Value writePointerDifference(Body &body, const IntrinsicInstr &instr);

// Memory.cpp
enum class Direction : uint8_t { Read, Write };
Value scopeOf(Body &body, Scope scope);
/// How an access takes part in the Vulkan memory model, in the terms of memory and image operands.
struct Coherence {
  Coherence(Body &body, Flags<Access> access, Scope scope, Direction direction);
  bool isNonPrivate = false;
  Value scope; ///< Where the write is made available or the read visible, if anywhere.
};
/// The memory operands of an access through one of the intrinsic's derefs.
void appendMemoryOperands(Body &body, Args &args, const IntrinsicInstr &instr, unsigned position,
                          Direction direction);

// Images.cpp
Value writeTex(Body &body, const TexInstr &tex);
Id loadSampledImage(Body &body, const DerefInstr &texture, const DerefInstr &sampler,
                    bool nonUniform);
/// The pointer to the texel that an image atomic works on.
Value texelPointer(Body &body, const IntrinsicInstr &instr);

// Each of these writes the intrinsics of its topic, and is empty for any other.
using Written = std::optional<Value>;
Written writeMemoryIntrinsic(Body &body, const IntrinsicInstr &instr);
Written writeSynchronization(Body &body, const IntrinsicInstr &instr);
Written writeImageIntrinsic(Body &body, const IntrinsicInstr &instr);
Written writeFilter(Body &body, const IntrinsicInstr &instr);
Written writeSubgroupIntrinsic(Body &body, const IntrinsicInstr &instr);
Written writeRayIntrinsic(Body &body, const IntrinsicInstr &instr);
Written writeCooperativeMatrixIntrinsic(Body &body, const IntrinsicInstr &instr);
Written writeCooperativeVector(Body &body, const IntrinsicInstr &instr);
Written writeTensorIntrinsic(Body &body, const IntrinsicInstr &instr);

// Tensors.cpp
/// After the last function: those that the closures' instructions name.
void writeCallbacks(Context &context, Inference &inference);

} // namespace spirnir::emit
