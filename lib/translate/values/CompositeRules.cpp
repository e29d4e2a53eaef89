#include "translate/values/CompositeRules.h"
#include "translate/values/WideVectors.h"

namespace spirnir::translator {

using Kind = SpvType::Kind;

CompositePath::CompositePath(Context &ctx, Instruction inst, uint32_t composite,
                             uint32_t firstIndex, const SpvType &target)
    : ctx_(ctx), inst_(inst), root_(ctx.values[inst[composite]]), firstIndex_(firstIndex),
      part_(root_.part), type_(root_.type) {
  const SpvType *reached = type_;
  for (uint32_t operand = firstIndex; inst.has(operand); ++operand) {
    uint32_t index = inst[operand];
    bool isMatrix = reached->is(Kind::Stored) && reached->element;
    if (!isMatrix &&
        ((!reached->isTree() && !reached->is(Kind::Vector)) || index >= reached->length))
      fail("index ", index, " is outside the type ", ctx.describe(reached->id));
    if (reached->isTree()) {
      part_ = part_.element(index);
      type_ = &reached->child(index);
      ++depth_;
    } else {
      component_ = index;
      hasComponent_ = true;
    }
    reached = &reached->child(index);
  }
  if (!ctx.types.match(*reached, target))
    fail("the indices lead to type ", ctx.describe(reached->id), ", not ", ctx.describe(target.id));
}

Part CompositePath::replace(Part innermost) const {
  struct Level {
    Part part;
    const SpvType *type;
  };
  std::span<Level> levels = ctx_.scratch.uninitialized<Level>(depth_);
  Level at{root_.part, root_.type};
  for (uint32_t i = 0; i < depth_; ++i) {
    levels[i] = at;
    at = {at.part.element(inst_[firstIndex_ + i]), &at.type->child(inst_[firstIndex_ + i])};
  }
  for (uint32_t i = depth_; i-- > 0;)
    innermost = levels[i].part.withElement(ctx_.scratch, levels[i].type->length,
                                           inst_[firstIndex_ + i], innermost);
  return innermost;
}

Part replicatedElement(Context &ctx, Instruction inst, const SpvType &type) {
  bool isComposite = type.isTree() || type.is(Kind::Vector) || type.is(Kind::Stored);
  if (!isComposite || inst.numOperands() != 3 ||
      (type.is(Kind::Struct) ? !type.length : !type.element))
    fail("one value cannot fill the type ", ctx.describe(type.id));
  if (type.is(Kind::Struct)) {
    ctx.values.expand(type.length);
    for (uint32_t i = 1; i < type.length; ++i)
      ctx.values.ofType(inst, 2, type.child(i));
  }
  return ctx.values.ofType(inst, 2, type.child(0));
}

unsigned checkShuffle(Context &ctx, Instruction inst, uint32_t operand) {
  const SpvType &type = ctx.types.result(inst);
  const SpvType &first = ctx.values.typeOf(inst, operand),
                &second = ctx.values.typeOf(inst, operand + 1);
  auto component = [](const SpvType &vector) { return pieceType(vector).shape.withComponents(1); };
  if ((!type.is(Kind::Vector) && !type.is(Kind::WideVector)) ||
      inst.numOperands() - operand - 2 != type.length || component(first) != component(type) ||
      component(second) != component(type))
    fail("a shuffle needs two vectors of its result's component type, and a lane for each "
         "component");
  for (uint32_t i = operand + 2; inst.has(i); ++i)
    if (inst[i] >= uint64_t{widthOf(first)} + widthOf(second) && inst[i] != kNone)
      fail("lane ", inst[i], " is in neither vector");
  return widthOf(first);
}

} // namespace spirnir::translator
