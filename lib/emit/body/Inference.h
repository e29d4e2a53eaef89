// Proposes a type for each SSA value whose instruction leaves it open.
//
// Moves, vectors, selections, phis and parameters pass bits on unchanged, so the values that they
// connect form classes (union-find, over the whole shader). The typed instructions that feed or use
// a class vote on its type. The outcome is only advice: Body converts wherever types disagree, so a
// poor choice costs a bitcast and nothing else.
#pragma once

#include "emit/module/Variables.h"

namespace spirnir::emit {

/// What an instruction says of its result, and of a source. Only the kind counts, and for a pointer
/// what it points to.
ValueType definedType(const Context &context, const Instr &instr);
ValueType wantedType(const Context &context, const Use &use);
/// Whether the result has the type of this source, whatever that is.
bool passesThrough(const Use &use);

class Inference {
public:
  explicit Inference(const Context &context);

  ValueType typeOf(const Function &function, const Instr &instr);
  ValueType typeOfParam(const Function &function, uint32_t index);
  /// Makes a choice that nothing else does.
  ValueType settle(ValueType type) const;

private:
  struct Class {
    uint32_t parent;
    Flags<Kind> defined, wanted;
    uint32_t pointer = kNone; ///< In `pointers_`, if a logical pointer defines it or is wanted.
  };

  uint32_t nodeOfParam(const Function &function, uint32_t index) const {
    return firstNodes_[function.index()] + function.numInstrIndices() + index;
  }
  uint32_t nodeOf(const Function &function, const Instr &instr) const;
  uint32_t find(uint32_t node);
  void join(uint32_t first, uint32_t second);
  void vote(uint32_t node, ValueType type, Flags<Kind> Class::*side);
  void visit(const Function &function, const Instr &instr);
  void flowInto(uint32_t node, const Function &function, const Instr &value);
  ValueType elect(uint32_t node, ValueType shape);
  bool canCompute(Kind kind, unsigned bitSize) const;

  const Context &context_;
  std::vector<uint32_t> firstNodes_; ///< By function.
  std::vector<Class> classes_;
  std::vector<ValueType> pointers_;
};

} // namespace spirnir::emit
