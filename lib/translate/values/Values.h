// What each ID stands for. Handlers read their operands and define their results here, which is
// where the input is checked: an operand must be defined, in reach, and of the shape asked for, and
// a result must fit its declared type.
#pragma once

#include "spirnir/Builder.h"
#include "translate/declare/Types.h"
#include "translate/values/Part.h"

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

  [[gnu::always_inline]] const Value &operator[](uint32_t id) {
    const Value &value = table_[id];
    return isOpen_[value.region] ? value : outOfReach(id);
  }
  const SpvType &typeOf(Instruction inst, uint32_t operand) { return *(*this)[inst[operand]].type; }
  /// A scalar, vector, pointer, handle or stored value.
  Instr *leaf(Instruction inst, uint32_t operand) { return leaf((*this)[inst[operand]]); }
  [[gnu::always_inline]] Instr *leaf(const Value &value) {
    return value.part.isInstr() ? value.part.instr() : leaf(value.part, *value.type);
  }
  /// A scalar or vector of exactly this shape.
  [[gnu::always_inline]] Instr *shaped(Instruction inst, uint32_t operand, Shape shape) {
    const Value &value = (*this)[inst[operand]];
    if (value.type->shape != shape || shape.number == Number::None) [[unlikely]]
      failShape(inst[operand], shape);
    return leaf(value);
  }
  /// A scalar or vector of this kind and any bit size; with 0 components, of any width.
  [[gnu::always_inline]] Instr *number(Instruction inst, uint32_t operand, Number kind,
                                       unsigned components = 0) {
    const Value &value = (*this)[inst[operand]];
    Shape shape = value.type->shape;
    if (shape.number != kind || (components && shape.components != components)) [[unlikely]]
      failShape(inst[operand], {kind, 0, static_cast<uint8_t>(components)});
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
  Part ofType(Instruction inst, uint32_t operand, const SpvType &type);
  /// A scalar integer or boolean constant, zero-extended. No instruction is made for it.
  uint64_t constant(uint32_t id) {
    const Value &value = table_[id];
    if (value.region != kGlobalRegion || !value.type->is(SpvType::Kind::Scalar) ||
        value.type->shape.number > Number::Integer) [[unlikely]]
      failNotConstant(id);
    auto *known = value.part.as<ConstantNode>();
    return known ? known->components()[0] : 0;
  }

  // Results.

  /// Reads the decorations of the instruction's result, which then qualify what is built for it.
  void decorateResult(const Decoration *decorations);
  void clearResultDecorations();
  Flags<InstrFlag> resultFlags() const { return resultFlags_; }
  /// The result's decoration of this kind, or null.
  const Decoration *resultDecoration(Instruction inst, spv::Decoration kind) const;

  /// A pointer or a handle that is no deref yet is cast to its type.
  void define(Instruction inst, Instr *value, Flags<Access> access = {});
  /// For a value that is known to fit the result's type, which is given.
  [[gnu::always_inline]] void defineAs(Instruction inst, const SpvType &type, Instr *value,
                                       Flags<Access> access = {}) {
    if (!resultFlags_.empty()) [[unlikely]]
      return defineWithCare(inst, value, access);
    table_[inst[1]].set(value, type, region_, access);
  }
  /// The caller has made sure that a node fits the result's type.
  void define(Instruction inst, Part part, Flags<Access> access = {});
  /// Sets an ID's value with no check at all.
  void bind(uint32_t id, const Value &value) { table_[id] = value; }
  void defineGlobal(uint32_t id, Part part, const SpvType &type, Flags<Access> access = {}) {
    table_[id].set(part, type, kGlobalRegion, access);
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

  // These stand in the function's start block, and the common ones only once.

  Instr *imm(uint64_t value, unsigned bitSize = 32);
  Instr *immFloat(double value, unsigned bitSize);
  Instr *zero(unsigned bitSize, unsigned numComponents);
  Instr *undef(unsigned bitSize, unsigned numComponents);
  DerefInstr *derefOf(VariableNode &node) {
    return node.function == function_ ? node.deref : makeDeref(node);
  }
  /// Of a pointer that is just a deref; else null.
  [[gnu::always_inline]] DerefInstr *plainDeref(const Value &pointer) {
    if (pointer.part.isInstr())
      return cast<DerefInstr>(pointer.part.instr());
    auto *variable = pointer.part.as<VariableNode>();
    return variable ? derefOf(*variable) : nullptr;
  }
  /// A new local variable.
  DerefInstr *local(const Type *type, std::string_view name);

  // Regions. Each list of control flow is one. A value from a region that is still open dominates
  // the cursor; for any other, only the finished function can tell.

  void enterFunction();
  /// Gives the region to go back to.
  uint32_t openRegion();
  void closeRegion(uint32_t outer);
  bool mayHaveLostDominance() const { return usedClosedRegion_; }

private:
  static constexpr uint32_t kNoRegion = 0, kGlobalRegion = 1;
  static constexpr unsigned kSmallNumbers = 16, kShapes = 5 * kMaxComponents;

  [[gnu::noinline]] const Value &outOfReach(uint32_t id);
  [[noreturn]] void failShape(uint32_t id, Shape wanted);
  [[noreturn]] void failNotConstant(uint32_t id) const;
  [[noreturn]] void failExpansion() const;
  [[gnu::noinline]] void defineWithCare(Instruction inst, Instr *value, Flags<Access> access);
  Instr *qualify(Instr *value);
  [[gnu::noinline]] Instr *anyLeaf(Part part, const SpvType &type);
  [[gnu::noinline]] DerefInstr *makeDeref(VariableNode &node);
  inline Instr *scalar(uint64_t value, unsigned bitSize, uint32_t wordOffset);
  [[gnu::noinline]] Instr *materialize(ConstantNode &constant);
  Instr *&sharedByShape(Instr **&table, unsigned bitSize, unsigned numComponents);
  Instr *materialize(Part part, const SpvType &type);
  Instr *materializeStored(Part part, const SpvType &type);
  template <class Make> auto *inPrologue(uint32_t wordOffset, Make make);

  Context &ctx_;
  Types &types_;
  IdTable<Value> table_;
  ArenaVector<bool> isOpen_;
  Function *function_ = nullptr;
  uint32_t region_ = kGlobalRegion;
  uint32_t functionRegion_ = kGlobalRegion;
  bool usedClosedRegion_ = false;
  Flags<InstrFlag> resultFlags_;
  uint64_t expansionBudget_;

  /// Of the current function.
  struct Prologue {
    Instr *last = nullptr;
    /// By shape, and null until the first is needed.
    Instr **zeros = nullptr, **undefs = nullptr;
    uint32_t knownSmallNumbers = 0; ///< A bit for each.
  } prologue_;
  /// The last stands for all other numbers and is never read, which saves a branch.
  Instr *smallNumbers_[kSmallNumbers + 1];
};

} // namespace spirnir::translator
