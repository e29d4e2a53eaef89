// The lists of numbers in a test: how they are shown and compared.
#pragma once

#include "graphics/State.h"

#include <span>
#include <string>
#include <vector>

namespace spirnir::runner {

struct Format {
  const char *name;
  ScalarKind kind;
  unsigned bitSize;

  /// Bytes in the order of memory, which are shown and compared four at a time.
  static const Format &hex();
  /// An unsigned format stands in for one that has no name.
  static const Format &of(ScalarKind kind, unsigned bitSize);
  static std::span<const Format> all();

  unsigned bytes() const { return bitSize / 8; }
  bool isFloat() const { return kind >= ScalarKind::Float; }
  /// The number at an index into some bytes, which may end within it.
  uint64_t load(std::span<const uint8_t> data, size_t index) const;
  std::string show(std::span<const uint8_t> data, size_t index) const;
  std::string show(uint64_t bits) const;
  double toReal(uint64_t bits) const;
};

struct Numbers {
  const Format *format = &Format::hex();
  std::vector<uint8_t> bytes;
  /// Of floats, the values before rounding. One that is given as bits has none.
  std::vector<std::optional<double>> reals;
  double tolerance = 0;
  /// How an actual value must stand to one of these.
  graphics::CompareOp comparison = graphics::CompareOp::Equal;

  size_t size() const { return (bytes.size() + format->bytes() - 1) / format->bytes(); }
  uint64_t operator[](size_t index) const { return format->load(bytes, index); }
  void append(uint64_t bits);
  bool accepts(size_t index, uint64_t actual) const;
  std::string show(size_t index) const;
};

} // namespace spirnir::runner
