// What each ID stands for. Handlers read their operands and define their results here, which is
// where the input is checked: an operand must be defined, in reach, and of the shape asked for, and
// a result must fit its declared type.
#pragma once

#include "spirnir/Builder.h"
#include "translate/declare/Types.h"
#include "translate/values/Part.h"
#include "translate/values/Regions.h"
#include "translate/values/ResultDecorations.h"

namespace spirnir::translator {

struct Value {
  Part part;
  const SpvType *type;
  uint32_t region;
  Flags<Access> access; ///< Of a pointer or a handle: the qualifiers met on the way.

  /// GCC builds a whole Value on the stack and reads it back in other widths, which stalls.
  void set(Part newPart, const SpvType &newType, uint32_t newRegion, Flags<Access> newAccess) {
    part = newPart;
    type = &newType;
    region = newRegion;
    access = newAccess;
  }
};

class Values {
public:
  explicit Values(Context &ctx);

  // Operands, by ID or by their position in an instruction.
  //
  // GCC would call what checks an operand: these, and the operator[] of Instruction, IdTable and
  // Types. Inlining them saves 4% of a translation's instructions. The slow paths are kept out of
  // line, or a handler that is flattened would follow their recursion without end.

  [[gnu::always_inline]] const Value &operator[](uint32_t id) {
    const Value &value = table_[id];
    return regions.isOpen(value.region) ? value : outOfReach(value);
  }
  const SpvType &typeOf(Instruction inst, uint32_t operand) { return *(*this)[inst[operand]].type; }
  /// A scalar, vector, pointer, handle or stored value.
  Instr *leaf(Instruction inst, uint32_t operand) { return leaf((*this)[inst[operand]]); }
  [[gnu::always_inline]] Instr *leaf(const Value &value) {
    return value.part.isInstr() ? value.part.instr() : leafOfNode(value);
  }
  /// A scalar or vector of exactly this shape.
  [[gnu::always_inline]] Instr *shaped(Instruction inst, uint32_t operand, Shape shape) {
    return shaped((*this)[inst[operand]], inst[operand], shape);
  }
  [[gnu::always_inline]] Instr *shaped(const Value &value, uint32_t id, Shape shape) {
    if (value.type->shape != shape || shape.number == Number::None) [[unlikely]]
      failShape(id, shape);
    return leaf(value);
  }
  /// A scalar or vector of this kind and any bit size; with 0 components, of any width.
  [[gnu::always_inline]] Instr *number(Instruction inst, uint32_t operand, Number kind,
                                       unsigned components = 0) {
    return number((*this)[inst[operand]], inst[operand], kind, components);
  }
  [[gnu::always_inline]] Instr *number(const Value &value, uint32_t id, Number kind,
                                       unsigned components) {
    Shape shape = value.type->shape;
    if (shape.number != kind || (components && shape.components != components)) [[unlikely]]
      failShape(id, {kind, 0, static_cast<uint8_t>(components)});
    return leaf(value);
  }
  Instr *boolean(Instruction inst, uint32_t operand) {
    return number(inst, operand, Number::Bool, 1);
  }
  Instr *integer(Instruction inst, uint32_t operand) {
    return number(inst, operand, Number::Integer, 1);
  }
  /// A scalar integer, zero-extended or truncated to 32 bits.
  Instr *uint32(Instruction inst, uint32_t operand);
  /// A value of this type, or of one with the same parts.
  Part ofType(Instruction inst, uint32_t operand, const SpvType &type) {
    const Value &value = (*this)[inst[operand]];
    if (value.type != &type) [[unlikely]]
      requireMatch(inst[operand], *value.type, type);
    return value.part;
  }
  /// A scalar integer or boolean constant, zero-extended. No instruction is made for it.
  uint64_t constant(uint32_t id) {
    const Value &value = table_[id];
    if (value.region != Regions::kGlobal || !value.type->is(SpvType::Kind::Scalar) ||
        value.type->shape.number > Number::Integer) [[unlikely]]
      failNotConstant(id);
    auto *known = value.part.as<ConstantNode>();
    return known ? known->components()[0] : 0;
  }

  // Results.

  /// A pointer or a handle that is no deref yet is cast to its type.
  void define(Instruction inst, Instr *value, Flags<Access> access = {});
  /// For a value that is known to fit the result's type, which is given.
  [[gnu::always_inline]] void defineAs(Instruction inst, const SpvType &type, Instr *value,
                                       Flags<Access> access = {}) {
    if (!result.flags().empty()) [[unlikely]]
      return defineAdapted(inst, value, access);
    table_.ofResult(inst.result()).set(value, type, regions.current(), access);
  }
  /// The caller has made sure that a node fits the result's type.
  void defineAs(Instruction inst, const SpvType &type, const Node *node) {
    table_.ofResult(inst.result()).set(node, type, regions.current(), {});
  }
  void define(Instruction inst, Part part, Flags<Access> access = {});
  /// A value as all or part of the result: checked against its type, cast if that is a pointer's or
  /// a handle's, and with the result's decorations.
  Instr *adapt(Instr *value, const SpvType &type);
  void defineGlobal(uint32_t id, Part part, const SpvType &type, Flags<Access> access = {}) {
    table_.ofResult(id).set(part, type, Regions::kGlobal, access);
  }
  bool isDefined(uint32_t id) const { return table_[id].type != nullptr; }

  // Parts.

  /// The IR value for a part of a leaf type, made now if need be. It has that type's shape.
  [[gnu::noinline]] Instr *leaf(Part part, const SpvType &type);
  /// Counts an expansion against Limits::aggregateElements.
  void expand(uint64_t elements) {
    if (elements > expansionBudget_) [[unlikely]]
      failExpansion();
    expansionBudget_ -= elements;
  }

  Regions regions;
  ResultDecorations result;

private:
  [[gnu::noinline]] const Value &outOfReach(const Value &value);
  [[gnu::noinline]] void requireMatch(uint32_t id, const SpvType &actual, const SpvType &wanted);
  [[noreturn]] void failShape(uint32_t id, Shape wanted);
  [[noreturn]] void failNotConstant(uint32_t id) const;
  [[noreturn]] void failExpansion() const;
  [[gnu::noinline]] void defineAdapted(Instruction inst, Instr *value, Flags<Access> access);
  [[gnu::noinline]] Instr *leafOfNode(const Value &value);
  [[gnu::noinline]] Instr *anyLeaf(Part part, const SpvType &type);
  Instr *castTo(Instr *pointer, const SpvType &type);
  Instr *materialize(Part part, const SpvType &type);
  Instr *materializeStored(Part part, const SpvType &type);

  Context &ctx_;
  Types &types_;
  IdTable<Value> table_;
  uint64_t expansionBudget_;
};

} // namespace spirnir::translator
