// Signatures and calls. A function is translated once something that the entry point reaches calls
// it. Aggregates are passed one leaf at a time, and a result comes back through a first parameter.
#pragma once

#include "translate/declare/Types.h"

namespace spirnir::translator {

class Functions {
public:
  explicit Functions(Context &ctx);

  /// Translates the entry point, which is the builder's function, and all that it calls.
  void translateFrom(uint32_t entryId);
  /// The IR function for an ID. Its body is translated later.
  Function *require(uint32_t id);

  void translateCall(Instruction inst);
  /// OpReturn or OpReturnValue, but for the jump.
  void storeResult(Instruction inst);

private:
  const SpvType &typeOf(const FunctionInfo &info) const;
  void refuseRecursion(uint32_t entryIndex);
  void translate(uint32_t index);
  void defineParameters(const FunctionInfo &info, const SpvType &type);
  Instr *loadParameter(uint32_t position);
  Instr *asArgument(Instr *value, const Param &param);

  Context &ctx_;
  std::span<Function *> translated_;
  ArenaVector<uint32_t> queue_;
  ArenaVector<Instr *> arguments_;
  // Of the function being translated.
  const SpvType *resultType_ = nullptr;
  DerefInstr *result_ = nullptr;
};

} // namespace spirnir::translator
