// What splitting and merging lowered accesses share: the shapes that the target has, the accesses
// themselves, and bytes regrouped into other components.
#pragma once

#include "spirnir/Builder.h"
#include "target/Target.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace spirnir {

struct AccessShape {
  unsigned bitSize = 0, count = 0;
  unsigned bytes() const { return bitSize / 8 * count; }
};

/// A target's options for one kind of memory. Each is 0 for no limit.
struct AccessLimits {
  uint32_t bitSizes = 0, maxBytes = 0, alignment = 0;

  static AccessLimits of(const Target &target, Mode mode);
  bool any() const { return bitSizes || maxBytes || alignment; }
  /// The longest access of at most so many bytes, at an address that is a multiple of `aligned`. Of
  /// two as long, the one with the `preferred` size. Empty if there is none.
  AccessShape longest(unsigned bytes, uint32_t aligned, unsigned preferred) const;
};

/// A plain load or store at an offset or address.
struct LoweredAccess {
  IntrinsicInstr *instr;
  Mode mode;
  /// The address is alignOffset more than a multiple of alignMul.
  uint32_t alignMul, alignOffset;

  static std::optional<LoweredAccess> of(Instr *instr);

  bool isStore() const { return !instr->hasResult(); }
  Instr *value() const { return isStore() ? instr->src(0) : instr; }
  unsigned componentBytes() const { return value()->bitSize() / 8; }
  unsigned bytes() const { return componentBytes() * value()->numComponents(); }
  Use &address() const { return instr->use(instr->numSrcs() - 1); }
  /// The largest power of two that the address so many bytes on is known to be a multiple of.
  uint32_t alignmentAt(int64_t offset) const;

  /// Builds an access like it, so many bytes on. A store is of the whole of `data`.
  IntrinsicInstr *repeat(Builder &builder, int64_t offset, AccessShape shape, Instr *data) const;
};

/// Scalars that lie at known offsets, from which any other can be put together.
class ByteImage {
public:
  explicit ByteImage(Builder &builder) : builder_(builder) {}

  void add(Instr *value, unsigned offset);
  /// All of its bytes must have been added.
  Instr *extract(unsigned offset, AccessShape shape);

private:
  struct Piece {
    AluSrc value;
    unsigned offset;
  };
  AluSrc scalar(unsigned offset, unsigned bytes);

  Builder &builder_;
  llvm::SmallVector<Piece, 8> pieces_;
};

} // namespace spirnir
