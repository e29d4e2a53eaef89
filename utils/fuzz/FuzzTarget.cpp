// libFuzzer's entry point for target files. An input is a target, then IR text to lower for it.
#include "Exercise.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string_view both(reinterpret_cast<const char *>(data), size);
  size_t split = std::min(both.find("\nspirnir "), size);
  spirnir::fuzz::require(spirnir::fuzz::exerciseTarget(both.substr(0, split), both.substr(split)));
  return 0;
}
