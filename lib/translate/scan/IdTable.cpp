#include "translate/scan/IdTable.h"

#include <llvm/Support/Memory.h>

namespace spirnir::translator {

using llvm::sys::Memory;

std::unique_ptr<void, Unmap> mapZeroes(size_t bytes) {
  std::error_code error;
  llvm::sys::MemoryBlock block =
      Memory::allocateMappedMemory(bytes, nullptr, Memory::MF_READ | Memory::MF_WRITE, error);
  if (error)
    fail("out of memory");
  return {block.base(), Unmap{block.allocatedSize()}};
}

void failPastBound(size_t id, const size_t &bound) {
  fail("ID %", id, " is not below the module's bound of ", bound);
}

void Unmap::operator()(void *memory) const {
  llvm::sys::MemoryBlock block(memory, bytes);
  // A deleter has nobody to tell of a failure.
  Memory::releaseMappedMemory(block); // NOLINT(bugprone-unused-return-value)
}

} // namespace spirnir::translator
