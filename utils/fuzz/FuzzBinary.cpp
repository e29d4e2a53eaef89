// libFuzzer's entry point for binary IR.
#include "Exercise.h"

#include "binary/Frame.h"

/// Each input is tried as it is, and with the header that an attacker would give it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace spirnir;
  std::vector<uint8_t> bytes(data, data + size);
  fuzz::require(fuzz::exerciseBinary(std::as_bytes(std::span(bytes))));
  binary::seal(bytes);
  fuzz::require(fuzz::exerciseBinary(std::as_bytes(std::span(bytes))));
  return 0;
}
