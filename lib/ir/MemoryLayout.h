// Sizes and offsets in bytes. A type's own layout counts where it has one. Elsewhere the layout is
// Vulkan's scalar one, in which everything is aligned to its widest component, and a boolean has 32
// bits. Sizes stop growing at kTooLarge.
#pragma once

#include "spirnir/Shader.h"
#include "support/Scratch.h"

#include <llvm/ADT/DenseMap.h>

#include <functional>

namespace spirnir {

/// Of one component in memory.
inline uint32_t bytesOf(unsigned bitSize) { return bitSize == 1 ? 4 : bitSize / 8; }
inline uint32_t componentBytes(const Type *type) { return bytesOf(type->bitSize()); }

/// Departures from the scalar layout.
struct LayoutRules {
  bool packed = false; ///< Nothing is aligned.
  /// Without it, opaque objects take no room.
  std::function<uint64_t(const Type *)> opaqueSize;
  bool std140 = false; ///< Vectors and aggregates are aligned as in a uniform block.
};

class MemoryLayout {
public:
  static constexpr uint64_t kTooLarge = uint64_t{1} << 32;

  explicit MemoryLayout(Arena &scratch, LayoutRules rules = {})
      : scratch_(scratch), rules_(std::move(rules)) {}

  /// Runtime arrays take no room.
  uint64_t size(const Type *type) { return of(type).size; }
  uint32_t alignment(const Type *type) { return of(type).alignment; }
  bool holdsOpaque(const Type *type) { return of(type).opaque; }
  uint64_t memberOffset(const Type *type, uint32_t member) { return of(type).offsets[member]; }
  /// From one component, column or element to the next.
  uint64_t stride(const Type *type);

  /// Gives each variable an offset, by Variable::index(), from `start` on, and returns their end.
  /// Shared blocks lie on top of one another, as SPIR-V has it. Fails past 32 bits.
  uint32_t place(std::span<const Variable *> variables, uint32_t start, std::span<uint32_t> offsets,
                 uint64_t largestAlignment = 0);

private:
  struct Entry {
    uint64_t size = 0;
    const uint64_t *offsets = nullptr;
    uint32_t alignment = 1;
    bool opaque = false;
  };
  Entry of(const Type *type);
  /// Of an aggregate whose parts are known.
  Entry measure(const Type *type);
  Entry known(const Type *type) const;

  Arena &scratch_;
  LayoutRules rules_;
  llvm::DenseMap<const Type *, Entry> aggregates_;
};

} // namespace spirnir
