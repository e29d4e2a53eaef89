#include "script/case/Kernel.h"

#include "script/case/Values.h"

namespace spirnir::runner {
namespace {

using interpret::Argument;

Argument readArgument(Field &object, size_t numBuffers) {
  std::optional<Field> buffer = object.find("buffer"), local = object.find("local");
  std::optional<Numbers> value = readNumbers(object);
  object.rejectOtherKeys();
  if (buffer.has_value() + local.has_value() + value.has_value() != 1)
    object.reject("needs one of \"buffer\", \"local\" and a value such as \"hex\"");
  if (value)
    return {.bytes = std::move(value->bytes)};
  if (local)
    return {.kind = Argument::Kind::Local, .number = local->number()};
  if (buffer->number() >= numBuffers)
    buffer->reject("must be a position in \"buffers\", which has ", numBuffers);
  return {.kind = Argument::Kind::Buffer, .number = buffer->number()};
}

std::vector<Field> readDimensions(Field &root, llvm::StringRef key) {
  std::vector<Field> numbers = root.elements(key);
  if (std::optional<Field> list = root.find(key); list && (numbers.empty() || numbers.size() > 3))
    list->reject("must have 1, 2 or 3 numbers");
  return numbers;
}

} // namespace

void readKernelLaunch(Field &root, Dispatch &dispatch) {
  for (Field &object : root.elements("args"))
    dispatch.kernel.arguments.push_back(readArgument(object, root.elements("buffers").size()));

  const std::vector<Field> size = readDimensions(root, "local_size");
  if (!size.empty())
    dispatch.kernel.localSize = {1, 1, 1};
  for (size_t i = 0; i < size.size(); ++i)
    (*dispatch.kernel.localSize)[i] = size[i].number();
  dispatch.kernel.dimensions = size.empty() ? 3 : size.size();

  const std::vector<Field> offset = readDimensions(root, "global_offset");
  for (size_t i = 0; i < offset.size(); ++i)
    dispatch.kernel.globalOffset[i] = offset[i].number();
}

} // namespace spirnir::runner
