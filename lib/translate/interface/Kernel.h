// What an OpenCL kernel has in place of a shader's interface: arguments, variables with C's layout,
// and the work-item functions.
//
// The arguments are one block of push constants. A built-in is a private variable, which is set
// from the IR's 32-bit system values before the kernel starts.
#pragma once

#include "translate/interface/VariableDecl.h"

namespace spirnir::translator {

class Kernel {
public:
  explicit Kernel(Context &ctx);

  // Kernel.cpp

  Part declareGlobal(const VariableDecl &decl);
  /// For the variable or parameter with this ID.
  DerefInstr *declareLocal(uint32_t id, const SpvType &type, Flags<Access> access = {});
  /// OpConstantSampler.
  void declareSampler(Instruction inst);
  /// Of the entry point, from its OpFunctionParameters.
  void declareArguments(std::span<const Instruction> parameters);
  /// Loads the next at the cursor. For one that is passed by value in memory, it gives a pointer to
  /// that.
  Part argument(uint32_t index, Instruction parameter);
  /// The address of the buffer for printf, loaded at the cursor.
  Instr *printfBuffer();
  /// The index of the string that a variable holds from an offset on.
  uint32_t printfString(const Variable &variable, uint32_t offset, std::string_view text);
  void finish();

  // WorkItems.cpp

  /// The value of a built-in variable, at the cursor.
  Instr *builtIn(const VariableDecl &decl);
  /// The component that an index chose from a vector; or if the vector is a built-in and the index
  /// is past its three dimensions, what OpenCL's work-item functions give then.
  Instr *boundDimension(uint32_t vector, Instr *index, Instr *component);
  Instr *systemValue(BuiltIn builtIn);
  /// How many work-items a work-group has, in 32 bits.
  Instr *groupSize();

private:
  struct InlineSampler {
    VariableNode *node;
    uint32_t state;
  };
  /// The type for a variable, which is padded to all the bytes that C gives it if need be.
  const Type *storageFor(uint32_t id, const SpvType &type);
  uint32_t addArgument(const char *name, ArgumentKind kind, Types::Extent extent);
  VariableNode *addVariable(Mode mode, const Type *type, std::string_view name);
  Instr *workItemValue(spv::BuiltIn builtIn, unsigned bitSize);

  Context &ctx_;
  ArenaVector<KernelArgument> arguments_;
  ArenaVector<InlineSampler> samplers_;
  uint32_t numMembersRead_ = 0;
  ArenaVector<std::string_view> strings_;
  SparseArray<SparseArray<uint32_t>> stringIndices_; ///< Counted from 1, by variable and offset.
  SparseArray<VariableNode *> systemValues_;
  VariableNode *block_ = nullptr, *localMemory_ = nullptr, *printfBlock_ = nullptr;
};

/// Whether a parameter has the attribute.
bool hasAttribute(Context &ctx, uint32_t id, spv::FunctionParameterAttribute attribute);
/// For an error about a function or a variable that no part of the module defines.
[[noreturn]] void failImport(Context &ctx, uint32_t id, const char *what);

} // namespace spirnir::translator
