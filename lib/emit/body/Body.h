// The function being written: its instruction stream, and its SSA values in any type asked for.
//
// Constants and undefs are written where they are used, in the type wanted there. Other values are
// written once, and converted where a use disagrees.
//
// A shader that may only store 8- or 16-bit numbers cannot even swizzle them. Whatever moves such a
// value here widens it to 32 bits and narrows the result, which loses nothing.
#pragma once

#include "emit/body/Inference.h"
#include "spirnir/Builder.h"

namespace spirnir::emit {

/// An operand of an instruction in a function.
struct Arg {
  Arg(Word word) : word(word) {}
  Arg(uint32_t number) : word(number) {}
  template <spv::GrammarEnum Enum> Arg(Enum enumerant) : word(enumerant) {}
  Arg(const Value &value) : word(value.id), type(value.type) {}

  Word word;
  ValueType type; ///< Of a value: using a small one may take a capability.
};
using Args = llvm::SmallVector<Arg, 12>;
using ArgList = llvm::ArrayRef<Arg>;

/// A place in memory, as a deref was last written.
struct Place {
  Value pointer;
  Id label = 0;            ///< The block that it is good for; 0 for all that the deref dominates.
  bool isAligned = false;  ///< Its accesses must state their alignment.
  bool isVariable = false; ///< It is an OpVariable.
  bool isHandle = false;   ///< It is no pointer, but the acceleration structure itself.
  bool isCoherent = false; ///< A member on the way to it is decorated so.
};

class Body {
public:
  Body(Context &context, Inference &inference, const Function &function);

  Context &context;
  Module &module;
  Capabilities &capabilities;
  Types &types;

  /// The block being written.
  Id label() const { return label_; }
  void startBlock(Id label);
  /// An instruction with no result.
  void effect(Op op, ArgList args);
  Id op(Op op, Id resultType, ArgList args);
  Value op(Op op, ValueType type, ArgList args);
  Value extended(std::string_view set, Word instruction, ValueType type, ArgList args);
  Value glsl(spv::Glsl instruction, ValueType type, ArgList args) {
    return extended("GLSL.std.450", instruction, type, args);
  }

  /// The type that the instruction's result should have.
  ValueType typeOf(const Instr &instr) { return inference_.typeOf(function_, instr); }
  ValueType typeOfParam(const Function &function, uint32_t index) {
    return inference_.typeOfParam(function, index);
  }
  /// Call before writing an instruction, so that define() can tell what was written for it.
  void startInstr() { lastResult_ = 0; }
  /// Records an instruction's result, and decorates it with the instruction's flags.
  void define(const Instr &instr, Value value);
  Value &param(uint32_t index) { return params_[index]; }
  Place &place(const DerefInstr &deref) { return places_[deref.index()]; }

  /// Only the kind of the wanted type counts, and for a pointer what it points to.
  Value get(AluSrc src, ValueType wanted = Kind::Any);
  /// A source of an intrinsic or a texture instruction, as its signature wants it.
  Value src(const Use &use);
  Value src(const Instr &instr, unsigned position) { return src(instr.use(position)); }
  Value convert(Value value, ValueType wanted);
  /// To another bit size, as the kind says.
  Value resize(Value value, unsigned bitSize);

  /// One number for each component, or one for all.
  Value constant(ValueType type, llvm::ArrayRef<uint64_t> components);
  Value real(ValueType type, double number);
  Value uint(uint32_t number) { return constant(kUint, {number}); }
  Value undef(ValueType type);

  Value swizzle(Value value, Swizzle lanes, unsigned count);
  Value component(Value value, unsigned index) { return swizzle(value, Swizzle::splat(index), 1); }
  /// From scalars of one type.
  Value construct(llvm::ArrayRef<Value> components);
  /// The condition is one boolean, or one for each component.
  Value select(Value condition, Value whenTrue, Value whenFalse);

  /// The type in which such values are moved, and the conversions to and from it.
  ValueType movable(ValueType type) const {
    return types.isStorageOnly(type) ? type.withBitSize(32) : type;
  }
  Value widen(Value value) { return resize(value, movable(value.type).bitSize); }

private:
  void write(Op op, Words operands, ArgList args);
  void decorate(const Instr &instr, Value value);
  Value convertPointer(Value value, ValueType wanted);

  Inference &inference_;
  const Function &function_;
  std::vector<Value> values_;
  std::vector<Place> places_;
  std::vector<Value> params_;
  Id label_ = 0;
  Id lastResult_ = 0;
  Op lastOp_ = Op::Nop;
};

} // namespace spirnir::emit
