// The module's types. Each is checked when it is declared, and becomes an IR type only when a
// variable or a cast needs one: many never do, and values need only a shape.
#pragma once

#include "spirnir/Shader.h"
#include "support/SparseArray.h"
#include "translate/scan/Module.h"

#include <bit>
#include <utility>

namespace spirnir::translator {

struct Context;

/// The shape of a scalar or vector, as instructions see it: signedness does not matter.
struct Shape {
  enum class Number : uint8_t {
    None,       ///< Not a scalar or vector.
    OddInteger, ///< Of a width that the IR lacks. It is held zero-extended to the next that it has.
    Bool,
    Integer,
    Float,
    SmallFloat, ///< bfloat16 and FP8, which have conversions but no arithmetic.
  };
  Number number = Number::None;
  uint8_t bitSize = 0;
  uint8_t components = 0;
  uint8_t oddWidth = 0;

  Shape withComponents(unsigned count) const {
    return {number, bitSize, static_cast<uint8_t>(count), oddWidth};
  }
  bool operator==(Shape other) const {
    return std::bit_cast<uint32_t>(*this) == std::bit_cast<uint32_t>(other);
  }
  bool fits(const Instr *value) const {
    return bitSize == value->bitSize() && components == value->numComponents();
  }
};
using Number = Shape::Number;

/// What a type's decorations mean depends on the memory that it describes.
enum class Flavor : uint8_t {
  Bare,      ///< Only names and precision count.
  LaidOut,   ///< Offsets, strides and access qualifiers count, and the layout must be complete.
  Interface, ///< Locations, interpolation and transform feedback count.
  Holder,    ///< As Bare, but an image or a sampler is a pointer to its descriptor.
};

struct SpvType {
  enum class Kind : uint8_t {
    // A value of these is one SSA value.
    Scalar,
    Vector,
    Pointer, ///< A deref. Untyped when it has no element.
    Handle,  ///< An image, a sampler or the like: a deref of the descriptor.
    Stored, ///< A cooperative matrix or the like: a deref of a variable that holds only this value.
    // A value of these is a tree.
    WideVector, ///< Of 1 component or more than 4: scalars, and in memory an array.
    Matrix,
    Array,
    Struct,
    // These have no values.
    RuntimeArray,
    Object, ///< A ray query or a hit object.
    Void,
    Function,
  };

  Kind kind = Kind::Void;
  bool block = false; ///< Block or BufferBlock.
  bool bufferBlock = false;
  /// What it, or something in it, is or has.
  enum Holding : uint8_t {
    Layout = 1, ///< An offset or a stride.
    Block = 2,
    Descriptor = 4,
    Duty = 8, ///< A Volatile or Coherent member.
  };
  uint8_t holds = 0;
  /// Number::None but for scalars and vectors. Any other leaf is 64 bits wide.
  alignas(4) Shape shape;
  uint32_t id = 0;
  uint32_t length = 0; ///< Components, columns, elements, members or parameters.
  uint32_t stride = 0; ///< ArrayStride, of an array or a pointer.
  uint32_t weight = 1; ///< The nodes of its expanded tree, at most UINT32_MAX.
  uint32_t depth = 0;
  spv::StorageClass storage{};
  /// A component, column, element or pointee; an image's sampled type; a function's result.
  const SpvType *element = nullptr;
  const SpvType *const *members = nullptr; ///< Or parameters.
  /// By flavor. Set from the start for what has no decorations: scalars, vectors, handles, objects.
  mutable const Type *ir[4] = {};

  bool is(Kind other) const { return kind == other; }
  bool isLeaf() const { return kind <= Kind::Stored; }
  bool isTree() const { return kind >= Kind::WideVector && kind <= Kind::Struct; }
  bool isArray() const { return kind == Kind::Array || kind == Kind::RuntimeArray; }
  const SpvType &child(uint32_t index) const {
    return is(Kind::Struct) ? *members[index] : *element;
  }
  const SpvType &withoutArrays() const;
  /// Of a scalar, vector, handle, stored type or object.
  const Type *simple() const { return ir[0]; }
};

class Types {
public:
  explicit Types(Context &ctx);

  void declareVoid(Instruction inst);
  void declareBool(Instruction inst);
  void declareInteger(Instruction inst);
  void declareFloat(Instruction inst);
  void declareVector(Instruction inst);
  void declareMatrix(Instruction inst);
  void declareArray(Instruction inst);
  void declareStruct(Instruction inst);
  void declarePointer(Instruction inst);
  void declareForwardPointer(Instruction inst);
  void declareUntypedPointer(Instruction inst);
  void declareFunction(Instruction inst);
  /// OpTypeEvent and OpTypeOpaque.
  void declareKernelType(Instruction inst);
  /// For a type that one IR type stands for in every flavor.
  SpvType &declareSimple(Instruction inst, SpvType::Kind kind, const Type *type);

  /// Inlined for the reason that translate/values/Values.h gives.
  [[gnu::always_inline]] const SpvType &operator[](size_t id) const {
    const SpvType *type = table_[id];
    if (!type) [[unlikely]]
      failNotType(id);
    return *type;
  }
  /// Of an instruction that has a result type.
  [[gnu::always_inline]] const SpvType &result(Instruction inst) const {
    return (*this)[inst.required(0)];
  }

  const Type *ir(const SpvType &type, Flavor flavor = Flavor::Bare) {
    const Type *known = type.ir[static_cast<size_t>(flavor)];
    return known ? known : build(type, flavor);
  }
  /// As the type is in memory of the given mode.
  const Type *ir(const SpvType &type, Mode mode) { return ir(type, flavorOf(type, mode)); }
  /// The mode that a pointer or a handle points into, and the type there.
  Mode modeOf(const SpvType &pointerOrHandle) const;
  const Type *pointee(const SpvType &pointerOrHandle);
  /// A pointer type's ArrayStride, which counts only in memory with an explicit layout; in a
  /// kernel, the size of its pointee.
  uint32_t strideOf(const SpvType &pointer, Mode mode);
  /// In bytes, as OpenCL C lays the type out.
  struct Extent {
    uint32_t size, alignment;
  };
  Extent extentOf(const SpvType &type);
  /// The mode of a variable of this storage class and type.
  static Mode modeOf(spv::StorageClass storage, const SpvType *pointee);

  /// Whether values of the two have the same parts, whatever their decorations.
  bool match(const SpvType &a, const SpvType &b) { return &a == &b || matchDistinct(a, b); }
  bool hasSharedLayout() const { return sharedLayout_; }
  void allowSharedLayout() { sharedLayout_ = true; }

private:
  inline SpvType &add(Instruction inst, SpvType::Kind kind);
  inline SpvType &addSimple(Instruction inst, SpvType::Kind kind, const Type *type);
  [[gnu::noinline]] void declareNumber(Instruction inst, ScalarKind kind, unsigned bitSize);
  inline void deepen(SpvType &type, const SpvType &child) const;
  inline void nest(SpvType &type, const SpvType &child, uint32_t count);
  [[gnu::noinline]] void readDecorations(SpvType &type);

  uint32_t arrayLength(Instruction inst);
  bool matchDistinct(const SpvType &a, const SpvType &b);
  static Mode modeInKernel(spv::StorageClass storage);
  Flavor flavorOf(const SpvType &type, Mode mode) const;
  [[gnu::noinline]] const Type *build(const SpvType &root, Flavor flavor);
  const Type *buildFromChildren(const SpvType &type, Flavor flavor);
  const Type *buildForKernel(const SpvType &type, Flavor flavor);
  const Type *buildStruct(const SpvType &type, Flavor flavor);
  [[noreturn]] void failNotType(size_t id) const;

  Context &ctx_;
  IdTable<const SpvType *> table_;
  SparseArray<Extent> extents_; ///< Of aggregates, by ID.
  bool sharedLayout_ = false;
};

} // namespace spirnir::translator
