#include "spirnir/Storage.h"
#include "support/Failure.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace spirnir::detail {

struct Arena::Chunk {
  alignas(8) Chunk *next;
  size_t total; ///< Its bytes, and those of the chunks before it.
};

void *Arena::grow(size_t bytes) {
  // The first buffer was meant to hold everything, so it is likely to fall short by little. Small
  // steps waste little in a shader that is kept, and larger ones then keep the allocations few.
  // Up to a kilobyte, glibc serves them from a thread's own cache.
  size_t grown = chunks_ ? chunks_->total : 0, large = std::max<size_t>(4000, size_ / 4);
  size_t usual = grown < large ? std::max<size_t>(760, size_ / 64) : large;
  size_t room = limit_ - std::min(limit_, size_);
  if (bytes > room)
    failLimit("the memory needed", "memory-bytes", limit_);
  size_t size = std::max(bytes, std::min(usual, room));
  auto *chunk = static_cast<Chunk *>(std::malloc(sizeof(Chunk) + size));
  if (!chunk)
    fail("out of memory");
  *chunk = {chunks_, grown + size};
  chunks_ = chunk;
  size_ += size;

  auto *start = reinterpret_cast<std::byte *>(chunk + 1);
  if (size - bytes > static_cast<size_t>(end_ - next_)) {
    next_ = start + bytes;
    end_ = start + size;
  }
  return start;
}

void Arena::release() {
  while (Chunk *chunk = chunks_) {
    chunks_ = chunk->next;
    std::free(chunk);
  }
}

const char *Arena::copy(std::string_view text) {
  if (text.empty())
    return "";
  auto *bytes = static_cast<char *>(allocate(text.size() + 1));
  std::memcpy(bytes, text.data(), text.size());
  bytes[text.size()] = '\0';
  return bytes;
}

} // namespace spirnir::detail
