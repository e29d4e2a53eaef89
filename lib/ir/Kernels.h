// What the translator, the lowering and whoever runs a kernel must agree on.
#pragma once

#include "spirnir/Shader.h"

namespace spirnir {

/// That of OpenCL's widest type, long16.
inline constexpr uint32_t kLargestKernelAlignment = 128;

/// Of an address in a kernel's memory and arguments. In values it has kPointerBits.
inline unsigned addressBits(const Shader &shader) {
  return shader.memoryModel() == MemoryModel::OpenCl32 ? 32 : 64;
}

/// In a lowered kernel, the top two bits of an address say which memory it is in. The two patterns
/// that are left, all clear and all set, are those of global addresses.
inline constexpr uint32_t kTagMask = 3U << 30;
constexpr uint32_t tagOf(Mode mode) { return (mode == Mode::Shared ? 1U : 2U) << 30; }

/// The words at the start of the buffer for printf. A record is its size in bytes, the index of its
/// format, then each argument: a word that describes it, and its components, each in one word or
/// two.
struct PrintfHeader {
  uint32_t used;     ///< In bytes, after the header. It counts records that did not fit too.
  uint32_t capacity; ///< In bytes, after the header.
};
struct PrintfArgument {
  enum class Kind : uint8_t { Integer, Float, String };
  Kind kind;
  uint8_t bitSize;
  uint8_t components;

  uint32_t word() const { return static_cast<uint32_t>(kind) | bitSize << 8 | components << 16; }
  static PrintfArgument of(uint32_t word) {
    return {static_cast<Kind>(word & 0xff), static_cast<uint8_t>(word >> 8),
            static_cast<uint8_t>(word >> 16)};
  }
};

} // namespace spirnir
