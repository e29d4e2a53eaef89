#include "spirv/Words.h"
#include "support/Failure.h"

#include <algorithm>
#include <bit>

namespace spirnir::spv {
namespace {

static_assert(std::endian::native == std::endian::little, "strings are read in place");

constexpr uint32_t kMagic = 0x07230203, kSwappedMagic = 0x03022307;

[[noreturn]] void failNotSpirv(std::string_view bytes) {
  if (bytes.starts_with("DXBC") || bytes.starts_with("DXIL") || bytes.starts_with("BC\xc0\xde"))
    fail("this is DXIL or DXBC, not SPIR-V");
  if (bytes.substr(0, 4096).find("#version") != std::string_view::npos)
    fail("this is GLSL source, not SPIR-V: compile it first");
  fail("this is not a SPIR-V binary: it does not start with the magic number 0x07230203");
}

void checkHeader(std::span<const uint32_t> words, const Limits &limits) {
  uint32_t version = words[1], bound = words[3];
  if ((version & 0xffff00ff) != 0x00010000 || version > 0x00010600)
    fail("SPIR-V version ", version >> 16, ".", version >> 8 & 0xff,
         " is not supported: only 1.0 to 1.6 are");
  if (bound > limits.idBound)
    failLimit(concat("the ID bound ", bound), "id-bound", limits.idBound);
}

} // namespace

std::span<const uint32_t> readWords(std::span<const std::byte> bytes, const Limits &limits,
                                    Arena &scratch) {
  if (bytes.empty())
    fail("the module is empty");
  uint32_t magic = 0;
  if (bytes.size() >= sizeof magic)
    std::memcpy(&magic, bytes.data(), sizeof magic);
  if (magic != kMagic && magic != kSwappedMagic)
    failNotSpirv({reinterpret_cast<const char *>(bytes.data()), bytes.size()});
  if (bytes.size() > limits.moduleBytes)
    failLimit("the module's size", "module-bytes", limits.moduleBytes);
  if (bytes.size() % 4 != 0 || bytes.size() < size_t{kHeaderWords} * 4)
    fail("the module is truncated: ", bytes.size(), " bytes are no header and whole words");

  std::span<const uint32_t> words(reinterpret_cast<const uint32_t *>(bytes.data()),
                                  bytes.size() / 4);
  if (magic == kSwappedMagic || reinterpret_cast<uintptr_t>(bytes.data()) % 4 != 0) {
    std::span<uint32_t> copy = scratch.uninitialized<uint32_t>(words.size());
    std::memcpy(copy.data(), bytes.data(), bytes.size());
    if (magic == kSwappedMagic)
      for (uint32_t &word : copy)
        word = __builtin_bswap32(word);
    words = copy;
  }
  constexpr size_t kWordsInLine = 16;
  for (size_t at = 0; at < std::min(words.size(), kWordsAhead); at += kWordsInLine)
    __builtin_prefetch(&words[at]);
  checkHeader(words, limits);
  return words;
}

} // namespace spirnir::spv
