// Where the parts of a type lie as a shader runs: MemoryLayout, with room for opaque objects.
#pragma once

#include "ir/MemoryLayout.h"

#include <llvm/Support/MathExtras.h>

namespace spirnir::interpret {

class Layout : public MemoryLayout {
public:
  Layout(Arena &scratch, uint32_t subgroupSize, bool packed)
      : MemoryLayout(scratch, {.packed = packed,
                               .opaqueSize = [this](const Type *type) { return roomFor(type); }}),
        subgroupSize_(subgroupSize) {}
  Layout(const Layout &) = delete;

  /// Of a component, column, element or member.
  uint64_t offset(const Type *type, uint32_t index) {
    return type->is(TypeKind::Struct) ? memberOffset(type, index) : stride(type) * index;
  }
  /// How many elements of a cooperative matrix each invocation holds.
  uint32_t share(const Type *matrix) const {
    const CooperativeMatrixInfo &shape = matrix->cooperativeMatrix();
    return llvm::divideCeil(uint64_t{shape.rows} * shape.columns, subgroupSize_);
  }

private:
  /// An image or a sampler takes a byte, so its offset in an array is its element in the binding.
  uint64_t roomFor(const Type *opaque) const {
    if (opaque->is(TypeKind::CooperativeMatrix))
      return uint64_t{share(opaque)} * componentBytes(opaque->element());
    return opaque->hasImageInfo() || opaque->is(TypeKind::Sampler);
  }

  uint32_t subgroupSize_;
};

} // namespace spirnir::interpret
