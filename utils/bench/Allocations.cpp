#include "Allocations.h"

#include <cstdlib>
#include <new>

namespace {
thread_local spirnir::bench::Allocations total;
} // namespace

spirnir::bench::Allocations spirnir::bench::allocationsSoFar() { return total; }

// The linker gives these names their meaning.
extern "C" void *__real_malloc(size_t bytes);
extern "C" void *__wrap_malloc(size_t bytes) {
  ++total.count;
  total.bytes += bytes;
  return __real_malloc(bytes);
}

[[gnu::noinline]] void *operator new(size_t bytes) {
  if (void *memory = __wrap_malloc(bytes))
    return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void *memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept { std::free(memory); }
