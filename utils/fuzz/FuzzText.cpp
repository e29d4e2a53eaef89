// libFuzzer's entry point for IR text.
#include "Exercise.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  spirnir::fuzz::require(spirnir::fuzz::exerciseText({reinterpret_cast<const char *>(data), size}));
  return 0;
}
