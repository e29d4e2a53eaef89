// The types of variables and derefs. SSA values have none: only a bit size and a component count.
//
// Types are immutable and interned, so within one shader equal types are one pointer. Layout is
// part of a type. A type with no layout is laid out as whoever lowers it sees fit.
#pragma once

#include "spirnir/Enums.h"
#include "spirnir/Storage.h"

namespace spirnir {

enum class TypeKind : uint8_t {
  Void,         ///< What an untyped pointer points to.
  Scalar,       ///< A number or a boolean.
  Vector,       ///< Of 2 to 4 scalars. Longer vectors are arrays.
  Matrix,       ///< Of 2 to 4 column vectors.
  Array,        ///< Of length 0 when the length is known only at run time.
  Struct,       ///< Possibly a block.
  Pointer,      ///< A 64-bit value in memory. A `global` one has no pointee: a cast gives it one.
  Texture,      ///< A sampled image without its sampler.
  SampledImage, ///< A texture combined with its sampler.
  Image,        ///< A storage image, an input attachment or a tile image.
  Sampler,
  AccelerationStructure,
  BufferDescriptor, ///< In a heap, for a buffer of mode().
  RayQuery,
  HitObject,
  CooperativeMatrix,
  TensorLayout,
  TensorView,
};

/// How a variable, or a member inside one, takes part in the interface between stages.
struct InterfaceInfo {
  uint32_t location = kNone; ///< As the module gives it, before any base is added.
  uint32_t xfbOffset = kNone;
  uint32_t xfbStride = kNone;
  uint32_t xfbBuffer = kNone;
  Flags<IoFlag> flags;
  BuiltIn builtIn = BuiltIn::None;
  Interpolation interpolation = Interpolation::Smooth;
  uint8_t component = 0; ///< In 32-bit units.
  uint8_t index = 0;     ///< For dual-source blending.
  uint8_t stream = 0;

  bool operator==(const InterfaceInfo &) const = default;
};

class Type;

struct Member {
  const char *name = "";
  const Type *type = nullptr;
  const InterfaceInfo *io = nullptr; ///< Null when it has only defaults.
  uint32_t offset = kNone;
  Flags<Access> access;
  bool relaxedPrecision = false;
};

struct ImageInfo {
  ImageDim dim = ImageDim::Dim2D;
  ImageFormat format = ImageFormat::Unknown;
  bool arrayed = false;
  bool multisampled = false;
  bool shadow = false; ///< Declared as a depth image. The instruction decides whether to compare.

  /// The components of a coordinate that say where in a layer. A cube's direction has 3.
  unsigned spatialComponents() const {
    if (dim == ImageDim::Dim1D || dim == ImageDim::Buffer)
      return 1;
    return dim == ImageDim::Dim3D || dim == ImageDim::Cube ? 3 : 2;
  }
  /// Of a texture's coordinate.
  unsigned coordComponents() const { return spatialComponents() + arrayed; }
  /// Of a storage image's coordinate, where a cube's face and layer are one number.
  unsigned texelComponents() const { return dim == ImageDim::Cube ? 3 : coordComponents(); }
  /// Of the answer to a size query.
  unsigned sizeComponents() const { return coordComponents() - (dim == ImageDim::Cube); }
  bool operator==(const ImageInfo &) const = default;
};

struct CooperativeMatrixInfo {
  uint16_t rows = 0;
  uint16_t columns = 0;
  Scope scope = Scope::Subgroup;
  MatrixUse use = MatrixUse::A;

  bool operator==(const CooperativeMatrixInfo &) const = default;
};

struct TensorInfo {
  uint8_t dimensions = 1;      ///< 1 to 5.
  uint8_t clampMode = 0;       ///< Of a layout: SPIR-V's TensorClampMode.
  bool hasDimensions = false;  ///< Of a view.
  uint8_t permutation[5] = {}; ///< Of a view.

  bool operator==(const TensorInfo &) const = default;
};

class Type {
public:
  /// A scalar, or a vector with no layout; null if the IR has no such type. All shaders share them.
  SPIRNIR_API static const Type *get(ScalarKind kind, unsigned bitSize, unsigned components = 1);

  TypeKind kind() const { return kind_; }
  bool is(TypeKind kind) const { return kind_ == kind; }
  /// A scalar, a vector or a pointer: what one SSA value can hold.
  bool isValue() const { return bitSize_ != 0 && kind_ != TypeKind::Matrix; }
  bool isAggregate() const { return kind_ >= TypeKind::Matrix && kind_ <= TypeKind::Struct; }
  bool hasImageInfo() const { return kind_ >= TypeKind::Texture && kind_ <= TypeKind::Image; }
  /// Whether it is made of values alone, and has a fixed length.
  bool isPlainData() const { return plainData_; }

  /// Of a scalar, vector or matrix. A pointer is a 64-bit Uint.
  ScalarKind scalarKind() const { return scalarKind_; }
  unsigned bitSize() const { return bitSize_; }
  /// Of a value.
  unsigned numComponents() const { return numComponents_; }

  /// Components, columns, elements or members.
  uint32_t length() const { return length_; }
  /// A vector's scalar, a matrix's column, an array's element, a logical pointer's pointee, or the
  /// scalar of an image or a cooperative matrix.
  const Type *element() const { return element_; }
  /// The type of a component, column, element or member.
  const Type *child(uint32_t index) const {
    return kind_ == TypeKind::Struct ? members()[index].type : element_;
  }
  /// What is left under every level of array.
  const Type *withoutArrays() const {
    const Type *type = this;
    while (type->is(TypeKind::Array))
      type = type->element_;
    return type;
  }

  /// ArrayStride or MatrixStride, or 0. A column of a row-major matrix has that matrix's stride.
  uint32_t stride() const { return stride_; }
  bool isRowMajor() const { return rowMajor_; }
  /// Whether it, or anything in it, has an offset or a stride.
  bool hasLayout() const { return hasLayout_; }

  /// Of a struct.
  std::string_view name() const { return name_; }
  std::span<const Member> members() const { return {members_, length_}; }
  bool isBlock() const { return block_; }

  /// Of a pointer or a buffer descriptor.
  Mode mode() const { return mode_; }
  const ImageInfo &image() const { return image_; }
  const CooperativeMatrixInfo &cooperativeMatrix() const { return cooperativeMatrix_; }
  const TensorInfo &tensor() const { return tensor_; }

  /// The values and opaque objects in it, at most UINT32_MAX. A runtime array counts as one
  /// element.
  uint32_t numLeaves() const { return numLeaves_; }
  /// The locations that it takes as an input or output, at most UINT32_MAX.
  uint32_t numLocations() const { return numLocations_; }
  /// Levels of nesting: 0 for a value. Limits::typeNesting bounds it.
  unsigned depth() const { return depth_; }

protected:
  constexpr Type() {} // NOLINT(*-use-equals-default): GCC deletes a defaulted one for the unions.

private:
  friend class TypeTable;
  friend struct BasicTypes;

  TypeKind kind_ = TypeKind::Void;
  ScalarKind scalarKind_ = ScalarKind::Uint;
  uint8_t bitSize_ = 0;
  Mode mode_ = Mode::FunctionTemp;
  uint16_t depth_ = 0;
  bool rowMajor_ : 1 = false;
  bool block_ : 1 = false;
  bool hasLayout_ : 1 = false;
  bool plainData_ : 1 = false;
  uint8_t numComponents_ = 1;
  uint32_t length_ = 0;
  uint32_t stride_ = 0;
  uint32_t numLeaves_ = 1;
  uint32_t numLocations_ = 1;
  union {
    const Type *element_ = nullptr;
    const char *name_;
  };
  union {
    const Member *members_ = nullptr;
    ImageInfo image_;
    CooperativeMatrixInfo cooperativeMatrix_;
    TensorInfo tensor_;
  };
};

/// Makes and interns the types of one shader.
class SPIRNIR_API TypeTable {
public:
  TypeTable(detail::Arena &arena, unsigned maxDepth) : arena_(arena), maxDepth_(maxDepth) {}

  /// A column of a row-major matrix.
  const Type *stridedVector(const Type *vector, uint32_t stride);
  /// The column is a vector with no layout.
  const Type *matrix(const Type *column, unsigned columns, uint32_t stride = 0,
                     bool rowMajor = false);
  const Type *array(const Type *element, uint32_t length, uint32_t stride = 0);
  /// Copies the members and what they point to.
  const Type *structure(std::string_view name, std::span<const Member> members, bool block = false);
  /// The pointee of a `global` pointer is dropped, which keeps types free of cycles.
  const Type *pointer(Mode mode, const Type *pointee);
  /// A Texture, SampledImage or Image.
  const Type *image(TypeKind kind, const Type *scalar, ImageInfo info);
  const Type *cooperativeMatrix(const Type *scalar, CooperativeMatrixInfo info);
  /// A TensorLayout or TensorView.
  const Type *tensor(TypeKind kind, TensorInfo info);
  const Type *bufferDescriptor(Mode mode);
  /// Void, Sampler, AccelerationStructure, RayQuery or HitObject.
  const Type *opaque(TypeKind kind);

private:
  struct Entry;
  const Type *intern(Type &key, std::string_view name = {});
  static bool equal(const Type &a, const Type &b, std::string_view nameOfB);
  void rehash();

  detail::Arena &arena_;
  Entry *first_ = nullptr; ///< The only bucket while the table is small.
  Entry **buckets_ = &first_;
  /// Each entry sets one bit, which spares most new types the search.
  uint64_t filter_ = 0;
  uint32_t bucketMask_ = 0;
  uint32_t size_ = 0;
  unsigned maxDepth_;
};

} // namespace spirnir
