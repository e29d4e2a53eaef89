// What a pointer is once its derefs are gone, and the arithmetic on it.
//
// Whatever the address format, a pointer is an offset into its memory and, in a buffer, an index.
// The format matters only at an access. So a pointer always fits the 64 bits that it has in phis
// and in memory, and its bounds can be found wherever it ends up.
#pragma once

#include "ir/Descriptors.h"
#include "spirnir/Lowering.h"

namespace spirnir {

/// The memory behind a mode.
struct Memory : MemoryOptions {
  Mode mode = Mode::Global;
  uint32_t size = 0; ///< Of push constants, constant data, shared or scratch memory.

  /// In a kernel, where a pointer to any memory is an address: its size, else 0.
  unsigned addressBits = 0;

  bool isBuffer() const { return isBufferMode(mode); }
  unsigned offsetBits() const { return mode == Mode::Global ? 64 : 32; }
};

struct Address {
  const Memory *memory = nullptr;
  Instr *index = nullptr;   ///< Of the buffer.
  Instr *dynamic = nullptr; ///< The offset is the sum of this, if it is not null, and `constant`.
  uint64_t constant = 0;
  /// Outside buffers, the upper half of the value that it was unpacked from: zero for null.
  Instr *upperHalf = nullptr;
  /// The address is alignOffset more than a multiple of alignMul.
  uint32_t alignMul = 1, alignOffset = 0;
  /// With a dynamic offset, the bytes of the push constants that it can reach.
  uint32_t rangeBase = 0, range = 0;
  uint32_t bank = 0; ///< Of the push constants.
  /// PerElement checks each access as a whole. Offsets that are checked saturate and do not wrap.
  Robustness robustness = Robustness::None;
  bool nonUniform = false;

  /// The start of the memory, or of the buffer with the index.
  static Address startOf(const Memory &memory, Instr *index = nullptr);
  /// The reverse of pack().
  static Address unpack(Builder &builder, const Memory &memory, Instr *pointer);

  void advance(uint64_t bytes);
  /// The count is a signed integer of any size. It may be negative only where `mayGoBack`.
  void advance(Builder &builder, Instr *count, uint64_t stride, bool mayGoBack);
  /// Takes a promise into account, if it says more than is known.
  void assumeAligned(uint32_t alignment);

  Instr *offset(Builder &builder) const;
  /// One 64-bit value, which is zero only for a null pointer.
  Instr *pack(Builder &builder) const;
  /// For an access of so many bytes.
  Instr *globalAddress(Builder &builder, uint64_t bytes) const;
  /// The 32-bit size of the buffer or memory. It is zero where there are no bounds.
  Instr *memorySize(Builder &builder) const;
  /// Sets RangeBase, Range and Bank for an access of so many bytes.
  void describeRange(IntrinsicInstr *access, uint64_t bytes) const;
  Flags<Access> access() const { return nonUniform ? Access::NonUniform : Flags<Access>(); }
};

} // namespace spirnir
