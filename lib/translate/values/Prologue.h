// Constants, undefs and the derefs of variables stand at the start of the function that uses them.
// Each is made when it is first needed, and the common ones only once.
#pragma once

#include "spirnir/Builder.h"
#include "translate/values/Part.h"

namespace spirnir::translator {

struct Context;

class Prologue {
public:
  // NOLINTNEXTLINE(*-member-init): smallNumbers_ is written before it is read.
  explicit Prologue(Context &ctx) : ctx_(ctx) {}

  void enter(Function &function) {
    function_ = &function;
    made_ = {};
  }

  Instr *imm(uint64_t value, unsigned bitSize = 32);
  Instr *immFloat(double value, unsigned bitSize);
  Instr *zero(unsigned bitSize, unsigned numComponents);
  Instr *undef(unsigned bitSize, unsigned numComponents);
  Instr *constant(ConstantNode &node) {
    return node.function == function_ ? node.instr : materialize(node);
  }
  DerefInstr *derefOf(VariableNode &node) {
    return node.function == function_ ? node.deref : makeDeref(node);
  }
  /// A new local variable.
  DerefInstr *local(const Type *type, std::string_view name);

private:
  static constexpr unsigned kSmallNumbers = 16, kShapes = 5 * kMaxComponents;

  template <class Make> auto *append(uint32_t wordOffset, Make make);
  inline Instr *scalar(uint64_t value, unsigned bitSize, uint32_t wordOffset);
  Instr *&sharedByShape(Instr **&table, unsigned bitSize, unsigned numComponents);
  [[gnu::noinline]] Instr *materialize(ConstantNode &constant);
  [[gnu::noinline]] DerefInstr *makeDeref(VariableNode &node);

  Context &ctx_;
  Function *function_ = nullptr;
  /// In the current function.
  struct Made {
    Instr *last = nullptr;
    /// By shape, and null until the first is needed.
    Instr **zeros = nullptr, **undefs = nullptr;
    uint32_t knownSmallNumbers = 0; ///< A bit for each.
  } made_;
  /// The last stands for all other numbers and is never read, which saves a branch.
  Instr *smallNumbers_[kSmallNumbers + 1];
};

} // namespace spirnir::translator
