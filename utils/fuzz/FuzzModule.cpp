// libFuzzer's entry points for SPIR-V.
#include "Exercise.h"
#include "Mutator.h"

#include <algorithm>
#include <cstring>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  spirnir::fuzz::require(spirnir::fuzz::exerciseModule(std::as_bytes(std::span(data, size))));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize,
                                          unsigned seed) {
  // Changes to raw bytes reach the framing, and the enumerants that libFuzzer sees compared.
  if (seed % 8 == 0 || size < 24)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::vector<uint32_t> words(size / 4);
  std::memcpy(words.data(), data, words.size() * 4);
  spirnir::fuzz::mutate(words, seed);
  size = std::min(words.size() * 4, maxSize);
  std::memcpy(data, words.data(), size);
  return size;
}
