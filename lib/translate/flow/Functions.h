// Signatures and calls. A function is translated once something that the entry point reaches calls
// it. Aggregates are passed one leaf at a time, and a result comes back through a first parameter.
//
// A function that takes a pointer to a matrix in a buffer, or to a column of one, is translated
// once for each layout that it is given.
#pragma once

#include "translate/declare/Types.h"
#include "translate/values/Part.h"

namespace spirnir::translator {

class Functions {
public:
  explicit Functions(Context &ctx);

  /// It is the builder's function.
  void requireEntryPoint(uint32_t entryId);
  /// The IR function for an ID. Its body is translated later.
  Function *require(uint32_t id);
  /// Moves the builder into the next function that needs a body, and defines its parameters. Null
  /// when there is none.
  const FunctionInfo *enterNext();

  void translateCall(Instruction inst);
  /// OpReturn or OpReturnValue, but for the jump.
  void storeResult(Instruction inst);

private:
  struct Callee {
    std::span<const Param> signature;
    uint32_t latestInstance; ///< In the queue, where 0 is the entry point, and stands for none.
    bool hasSignature;
  };
  struct Instance {
    Function *function;
    const SpvType *type;
    uint32_t index;    ///< In the module's functions.
    uint32_t previous; ///< Of the same function.
  };
  std::span<const Param> signatureOf(uint32_t index);
  Function *instantiate(uint32_t index, std::span<const Param> params);
  const SpvType &typeOf(const FunctionInfo &info) const;
  void refuseRecursion(uint32_t entryIndex);
  void defineParameters(const FunctionInfo &info, const SpvType &type);
  void defineParameter(Instruction inst, Part value);
  Instr *loadParameter(uint32_t position);
  Instr *asArgument(Instr *value, const Param &param);

  Context &ctx_;
  SparseArray<Callee> callees_;
  ArenaVector<Instance> queue_;
  uint32_t numEntered_ = 0;
  ArenaVector<Instr *> arguments_;
  // Of the function being translated.
  const SpvType *resultType_ = nullptr;
  DerefInstr *result_ = nullptr;
};

} // namespace spirnir::translator
