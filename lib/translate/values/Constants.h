// Constants, with specialization applied and OpSpecConstantOp worked out. They stay nodes until a
// function uses one.
#pragma once

#include "ir/Evaluate.h"
#include "spirnir/Translate.h"
#include "translate/declare/Types.h"
#include "translate/values/Part.h"

namespace spirnir::translator {

class Lane;

class Constants {
public:
  explicit Constants(Context &ctx);

  /// OpConstant.
  void declareLiteral(Instruction inst);
  /// OpConstantComposite and OpSpecConstantComposite.
  void declareComposite(Instruction inst);
  /// Any other.
  void declare(Instruction inst);

  std::span<const SpecConstant> specConstants() const { return declared_.from(0); }
  /// The ID of the constant that is decorated as the WorkgroupSize built-in, or 0.
  uint32_t workgroupSize() const { return workgroupSize_; }
  /// Of a scalar or vector constant of the given kind.
  Components components(uint32_t id, Number kind);
  /// The specialization constants that a constant is worked out from, with their values.
  std::string describeSpecializations(uint32_t id);
  /// The most that an ID of MatrixLengths.h can be: as if one invocation held the whole matrix. It
  /// is 0 for any other ID.
  uint32_t largestFromLength(uint32_t id);

private:
  inline uint64_t literal(Instruction inst, const SpvType &type) const;
  inline ConstantNode *allocate(unsigned bitSize, unsigned count);
  Part evaluate(Instruction inst, const SpvType &type);
  Part make(const SpvType &type, const Components &components);
  Part scalar(Instruction inst, const SpvType &type, uint64_t bits);
  Part composite(Instruction inst, const SpvType &type);
  Part replicate(Instruction inst, const SpvType &type);
  Part data(Instruction inst, const SpvType &type);
  uint64_t sizeOfDescriptor(Instruction inst) const;
  uint64_t specialize(Instruction inst, const SpvType &type, uint64_t defaultValue);
  const Specialization *findSpecialization(uint32_t id);
  inline void define(Instruction inst, Part value, const SpvType &type);
  [[gnu::noinline]] void readDecorations(Instruction inst);

  // SpecConstantOp.cpp
  Part operation(Instruction inst, const SpvType &type);
  Part laneOfOperation(const Lane &lane, Op op);
  Components arithmetic(const Lane &lane, AluOp op, Number operands, bool swapped);
  Components conversion(const Lane &lane, ScalarKind from, ScalarKind to);
  /// A scalar or a vector of any length, whose components `get(index)` gives.
  template <class Get> Part gather(const SpvType &type, Get get);
  Part bitcast(Instruction inst, const SpvType &type);
  FloatControls floatControls();
  Part select(const Lane &lane);
  Part shuffle(Instruction inst, const SpvType &type);
  Part extract(Instruction inst, const SpvType &type);
  Part insert(Instruction inst, const SpvType &type);

  Context &ctx_;
  std::optional<FloatControls> floatControls_;
  ArenaVector<SpecConstant> declared_;
  ArenaVector<const Specialization *> byId_;
  uint32_t workgroupSize_ = 0;
};

/// The components of a constant, a null or an undef.
inline Components componentsOf(Part part) {
  Components components{};
  if (auto *known = part.as<ConstantNode>())
    for (unsigned i = 0; i < known->numComponents; ++i)
      components[i] = known->components()[i];
  return components;
}

} // namespace spirnir::translator
