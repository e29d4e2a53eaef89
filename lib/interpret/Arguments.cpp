#include "interpret/Arguments.h"

#include "ir/Kernels.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {
namespace {

void requireFit(const KernelArgument &parameter, const Argument &argument, size_t position) {
  const std::string name =
      concat("argument ", position, *parameter.name ? concat(" (\"", parameter.name, "\")") : "");
  if (parameter.kind == ArgumentKind::Value) {
    if (argument.kind != Argument::Kind::Value || argument.bytes.size() != parameter.size)
      fail(name, " must be a value of ", counted(parameter.size, "byte"));
  } else if (parameter.kind == ArgumentKind::Local) {
    if (argument.kind != Argument::Kind::Local)
      fail(name, " must be an amount of local memory");
  } else if (argument.kind != Argument::Kind::Buffer &&
             (argument.bytes.size() != parameter.size ||
              std::ranges::count(argument.bytes, 0) != std::ssize(argument.bytes))) {
    fail(name, " must be a buffer, or ", counted(parameter.size, "zero byte"),
         " for a null pointer");
  }
}

} // namespace

BoundArguments bindArguments(const Shader &kernel, const KernelLaunch &launch, Memory &memory) {
  const std::span<const KernelArgument> parameters = kernel.kernelArguments();
  for (const KernelArgument &parameter : parameters)
    if ((ArgumentKind::Image | ArgumentKind::Sampler | ArgumentKind::InlineSampler)
            .has(parameter.kind))
      fail("running a kernel that takes an image or a sampler is not supported");
  if (parameters.size() != launch.arguments.size())
    fail("the kernel takes ", counted(parameters.size(), "argument"), ", and is given ",
         launch.arguments.size());
  uint64_t size = 0;
  for (const KernelArgument &parameter : parameters)
    size = std::max(size, uint64_t{parameter.offset} + parameter.size);
  size = llvm::alignTo(size, 4); // Push constants are whole words, and a target may read them so.

  BoundArguments bound{memory.add({Region::Kind::Static, "the arguments", size})};
  for (size_t i = 0; i < parameters.size(); ++i) {
    const KernelArgument &parameter = parameters[i];
    const Argument &argument = launch.arguments[i];
    requireFit(parameter, argument, i);
    uint8_t *bytes = memory.bytes(memory.locate(bound.start + parameter.offset), parameter.size);
    if (argument.kind == Argument::Kind::Value) {
      std::ranges::copy(argument.bytes, bytes);
      continue;
    }
    uint64_t pointer = 0;
    if (argument.kind == Argument::Kind::Local) {
      pointer = llvm::alignTo(bound.localBytes, kLargestKernelAlignment);
      bound.localBytes = pointer + argument.number;
    } else {
      pointer = memory.startOfBuffer(argument.number);
    }
    for (uint32_t byte = 0; byte < parameter.size; ++byte, pointer >>= 8)
      bytes[byte] = static_cast<uint8_t>(pointer);
  }
  return bound;
}

} // namespace spirnir::interpret
