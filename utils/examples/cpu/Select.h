// Instruction selection: from lowered IR to LLVM IR, through LLVM's C interface.
#pragma once

#include <spirnir/Shader.h>

#include <llvm-c/Core.h>

namespace cpu {

template <auto Dispose> struct Disposer {
  void operator()(auto *object) const { Dispose(object); }
};
template <class T, auto Dispose> using Owner = std::unique_ptr<T, Disposer<Dispose>>;

struct BufferDescriptor {
  std::byte *address = nullptr;
  uint32_t size = 0;
};

/// All that the compiled function is told.
struct Invocation {
  const BufferDescriptor *buffers;
  uint32_t nullIndex; ///< Of the table's last buffer, which is empty.
  std::byte *pushConstants, *shared, *scratch;
  const uint8_t *constants;
  uint32_t numWorkgroups[3], workgroupSize[3], workgroupId[3], localId[3], globalId[3];
  uint32_t localIndex;
};

/// Adds `void name(const Invocation *)` to the module.
void selectInstructions(const spirnir::Shader &shader, LLVMModuleRef module, const char *name);

/// One scalar ALU op. As in the IR, values have no type but their size: here they are all integers.
LLVMValueRef selectAlu(LLVMBuilderRef builder, spirnir::AluOp op, unsigned bitSize,
                       std::span<const LLVMValueRef> srcs);

} // namespace cpu
