// SPIR-V's types and constants for those of one shader.
//
// A type is written once for each kind of memory that holds it, since the storage class decides
// which decorations it must and must not have.
#pragma once

#include "emit/module/Module.h"
#include "emit/module/Survey.h"
#include "emit/module/Value.h"

#include <llvm/ADT/DenseMap.h>

namespace spirnir::emit {

/// The scalars for which a module may have a storage capability alone.
enum class Small : uint8_t { Int8, Int16, Float16 };

struct MemoryType {
  Id id = 0;
  Flags<Small> small = {};   ///< The small scalars in it.
  uint8_t largestScalar = 1; ///< In bytes.
  bool hasBoolean = false;
};

class Types {
public:
  Types(Module &module, const Survey &survey);

  /// With the capabilities that declaring it takes. Those of a small type depend on its use.
  Id of(ValueType type);
  MemoryType inMemory(const Type *type, Mode mode);
  /// The image inside a sampled image, and the reverse.
  Id image(const Type *type);
  Id sampledImage(const Type *type) {
    return module_.unique(Op::TypeSampledImage, 0, {image(type)});
  }
  Id pointer(Mode mode, Id pointee, uint32_t stride = 0) {
    return module_.uniqueStrided(Op::TypePointer, {storageClass(mode), pointee}, stride);
  }
  Id untypedPointer(spv::StorageClass storage, uint32_t stride = 0) {
    return module_.uniqueStrided(Op::TypeUntypedPointerKHR, {storage}, stride);
  }
  Id pair(Id first, Id second) { return module_.unique(Op::TypeStruct, 0, {first, second}); }
  /// A physical pointer to a struct whose only member has the type.
  Id pointerToHolder(const Type *type);

  spv::StorageClass storageClass(Mode mode);
  bool hasExplicitLayout(Mode mode) const { return layoutOf(mode) >= Layout::Explicit; }
  /// The type that such a pointer has in phis, parameters and memory.
  ValueType variablePointer(Mode mode, const Type *pointee) const;
  /// What loading a scalar, vector or pointer gives.
  ValueType loaded(const Type *type) const;
  /// Requires what choosing between such pointers takes.
  void requireVariablePointers(Mode mode);

  /// Whether the shader can only load, store and convert such values.
  bool isStorageOnly(Flags<Small> small) const { return small.has(storageOnly_); }
  bool isStorageOnly(ValueType type) const { return isStorageOnly(smallOf(type)); }
  void requireArithmetic(Flags<Small> small);
  void requireArithmetic(ValueType type) { requireArithmetic(smallOf(type)); }
  /// A conversion to or from a pointer counts as arithmetic on the small scalars behind it.
  void requireConvertible(ValueType pointer);
  /// Requires what having the scalars in this memory takes.
  void requireStorage(Flags<Small> small, Mode mode);
  /// After the last instruction: gives some capability to the small types that have none yet.
  void finish();

  /// One number for each component, or one for all.
  Id constant(ValueType type, llvm::ArrayRef<uint64_t> components);
  Id uint(uint32_t number) { return constant(kUint, {number}); }
  Id initializer(const Constant *constant, const Type *type, Mode mode);

private:
  enum class Layout : uint8_t { None, Interface, Heap, Explicit, BufferBlock };
  using Key = std::pair<const Type *, unsigned>;
  static Key keyOf(const Type *type, Layout layout) {
    return {type, static_cast<unsigned>(layout)};
  }

  static Flags<Small> smallOf(ValueType type);
  Layout layoutOf(Mode mode) const;
  Id scalar(Kind kind, unsigned bitSize);
  /// A physical pointer that can be bitcast even if the struct holds storage-only scalars: the
  /// validator does not look behind a forward declaration.
  Id forwardPointer(Id structure);
  /// The types inside it are declared already.
  MemoryType declare(const Type *type, Layout layout);
  MemoryType declareValue(const Type *type, Layout layout);
  MemoryType declareArray(const Type *type, Layout layout);
  MemoryType declareStruct(const Type *type, Layout layout);
  Id declareOpaque(const Type *type);
  void decorateMatrix(Target member, const Type *type);

  Module &module_;
  Capabilities &capabilities_;
  const Survey &survey_;
  bool untypedPointers_;
  bool bufferBlocks_;
  Flags<Small> storageOnly_;
  Flags<Small> declaredSmall_;
  Id values_[static_cast<size_t>(Kind::Halves)][4][5] = {}; ///< By kind, size and count.
  llvm::DenseMap<Key, MemoryType> memoryTypes_;
  llvm::DenseMap<Id, Id> forwardPointers_;
  llvm::DenseMap<std::pair<const Constant *, Id>, Id> initializers_;
};

} // namespace spirnir::emit
