// A local array whose stores all say which element they write, seen as a flat list of vectors.
#pragma once

#include "analysis/memory/VariableAccesses.h"

#include <optional>

namespace spirnir {

struct FilledArray {
  /// Of each level, outermost first. A matrix counts as an array of columns.
  llvm::SmallVector<uint32_t, 4> lengths;
  const Type *vector = nullptr;
  uint32_t numElements = 1;

  struct Store {
    IntrinsicInstr *instr;
    uint32_t element;
  };
  std::span<Store> stores;

  /// Empty unless the local is only loaded and stored, is made of arrays around one kind of vector,
  /// and has a store for at least one in `sparsity` of its elements.
  static std::optional<FilledArray> of(const Variable *local, const VariableAccesses &accesses,
                                       uint32_t sparsity, Arena &scratch) {
    const Type *type = local->type();
    if (accesses.escapes(local) || accesses.hasVolatileAccess(local) || local->initializer() ||
        !type->isAggregate() || !type->isPlainData() ||
        type->numLeaves() / sparsity > accesses.of(local).size())
      return std::nullopt;
    FilledArray array;
    for (; type->is(TypeKind::Array) || type->is(TypeKind::Matrix); type = type->element()) {
      array.lengths.push_back(type->length());
      array.numElements *= type->length();
    }
    if (!type->is(TypeKind::Scalar) && !type->is(TypeKind::Vector))
      return std::nullopt;
    array.vector = type;

    ArenaVector<Store> stores(scratch);
    for (auto [access, function] : accesses.of(local)) {
      if (access->hasResult())
        continue;
      uint32_t element = 0;
      for (const DerefInstr *step : pathTo(access->deref())) {
        std::optional<uint32_t> index = knownChild(*step);
        if (!index || isComponent(*step))
          return std::nullopt;
        element = element * step->parent()->type()->length() + *index;
      }
      stores.push({access, element});
    }
    array.stores = stores.from(0);
    return stores.empty() ? std::nullopt : std::optional(array);
  }
};

} // namespace spirnir
