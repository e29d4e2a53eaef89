#include "binary/Input.h"

#include <llvm/Support/LEB128.h>

namespace spirnir::binary {

void Input::refuse(std::string_view fault) const {
  fail("the binary IR cannot be read: ", fault, ", at byte ", next_ - begin_, " of a shader");
}

uint64_t Input::longNumber() {
  if (left() >= 2 && next_[1] < 0x80) {
    next_ += 2;
    return (next_[-2] & 0x7fU) | unsigned{next_[-1]} << 7;
  }
  unsigned length = 0;
  const char *error = nullptr;
  // LLVM would go on through any number of leading zeros, and shift by too much.
  uint64_t value =
      llvm::decodeULEB128(next_, &length, next_ + std::min(left(), kLongestNumber), &error);
  require(!error, "a number is cut short or too large");
  next_ += length;
  return value;
}

std::string_view Input::text() {
  std::span<const uint8_t> stored = bytes(count());
  std::string_view value(reinterpret_cast<const char *>(stored.data()), stored.size());
  require(value.find('\0') == std::string_view::npos, "a name holds a zero byte");
  return value;
}

} // namespace spirnir::binary
