#include "passes/lower/ConstantData.h"
#include "ir/Walks.h"
#include "spirnir/Lowering.h"
#include "support/Failure.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

constexpr unsigned kWordBytes = 4;

/// Little-endian, into words that start as zero.
void writeConstant(std::span<uint64_t> words, const Variable &variable, uint64_t offset,
                   MemoryLayout &layout) {
  struct Placed {
    const Type *type;
    const Constant *value;
    uint64_t offset;
  };
  auto enter = [&](const Placed &part) {
    if (part.value->isZero())
      return kLeaf;
    if (!part.value->isValue())
      return part.type->length();
    uint64_t bytes = componentBytes(part.type), at = part.offset;
    for (uint64_t component : part.value->components()) {
      for (uint64_t i = 0; i < bytes; ++i)
        words[(at + i) / kWordBytes] |= (component >> 8 * i & 0xff) << 8 * ((at + i) % kWordBytes);
      at += part.type->stride() ? part.type->stride() : bytes;
    }
    return kLeaf;
  };
  auto child = [&](const Placed &part, uint32_t index) {
    uint64_t step = part.type->is(TypeKind::Struct) ? layout.memberOffset(part.type, index)
                                                    : index * layout.stride(part.type);
    return Placed{part.type->child(index), part.value->elements()[index], part.offset + step};
  };
  walkLeaves(Placed{variable.type(), variable.initializer(), offset}, enter, child);
}

} // namespace

Variable *findConstantData(const Shader &shader) {
  auto found = std::ranges::find(shader.variables(), Mode::Constant, &Variable::mode);
  return found == shader.variables().end() ? nullptr : *found;
}

void packConstantData(Shader &shader, const Variable *earlier, std::span<const uint32_t> offsets,
                      uint32_t size, MemoryLayout &layout, Arena &scratch) {
  uint64_t numWords = std::max<uint64_t>(llvm::divideCeil(uint64_t{size}, kWordBytes), 1);
  uint64_t parts = numWords;
  for (const Variable *variable : shader.variables())
    if (variable->mode() == Mode::Constant)
      parts = std::max<uint64_t>(parts, variable->type()->numLeaves());
  if (uint32_t limit = shader.limits().aggregateElements; parts > limit)
    failLimit("the size of the constant data", "aggregate-elements", limit);

  std::span<uint64_t> words = scratch.filled<uint64_t>(numWords);
  if (earlier)
    writeConstant(words, *earlier, 0, layout);
  for (Variable *variable : shader.variables())
    if (variable->mode() == Mode::Constant) {
      if (offsets[variable->index()] != kNone)
        writeConstant(words, *variable, offsets[variable->index()], layout);
      shader.variables().remove(variable);
    }

  std::span<const Constant *> elements = scratch.uninitialized<const Constant *>(numWords);
  for (size_t i = 0; i < numWords; ++i)
    elements[i] = shader.createConstant(words.subspan(i, 1));
  const Type *type = shader.types().array(Type::get(ScalarKind::Uint, 32), numWords);
  shader.createVariable(Mode::Constant, type, "constant_data")
      ->setInitializer(shader.createConstant(elements));
}

size_t copyConstantData(const Shader &shader, std::span<uint8_t> bytes) {
  const Variable *data = findConstantData(shader);
  if (!data || !data->type()->is(TypeKind::Array) ||
      data->type()->element() != Type::get(ScalarKind::Uint, 32))
    return 0;
  size_t size = size_t{data->type()->length()} * kWordBytes;
  for (size_t i = 0; i < std::min(size, bytes.size()); ++i) {
    const Constant *word = data->initializer();
    word = word->isZero() ? word : word->elements()[i / kWordBytes];
    bytes[i] = word->isZero() ? 0 : static_cast<uint8_t>(word->components()[0] >> 8 * (i % 4));
  }
  return size;
}

} // namespace spirnir
