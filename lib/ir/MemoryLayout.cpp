#include "ir/MemoryLayout.h"
#include "ir/Walks.h"
#include "support/Failure.h"

#include <llvm/Support/Alignment.h>

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

/// The widest access that hardware commonly has.
constexpr uint64_t kWidestAccess = 16;
/// The least that an aggregate has there.
constexpr uint32_t kStd140Alignment = 16;

uint64_t strideOf(const Type *type, uint64_t elementSize) {
  if (type->is(TypeKind::Matrix) && type->isRowMajor())
    return componentBytes(type);
  return type->stride() ? type->stride() : elementSize;
}

} // namespace

uint64_t MemoryLayout::stride(const Type *type) {
  if (type->isValue())
    return strideOf(type, componentBytes(type));
  uint64_t element = size(type->element());
  return strideOf(type, rules_.std140 ? llvm::alignTo(element, alignment(type)) : element);
}

MemoryLayout::Entry MemoryLayout::known(const Type *type) const {
  if (type->isAggregate())
    return aggregates_.lookup(type);
  if (!type->isValue())
    return {.size = rules_.opaqueSize ? std::min(rules_.opaqueSize(type), kTooLarge) : 0,
            .opaque = !type->is(TypeKind::Void)};
  uint32_t bytes = componentBytes(type);
  uint64_t size = (type->numComponents() - 1) * strideOf(type, bytes) + bytes;
  uint32_t alignment = rules_.std140 ? bytes * std::bit_ceil(type->numComponents()) : bytes;
  return {.size = std::min(size, kTooLarge), .alignment = rules_.packed ? 1 : alignment};
}

MemoryLayout::Entry MemoryLayout::measure(const Type *type) {
  Entry entry;
  if (type->is(TypeKind::Struct)) {
    uint64_t *offset = scratch_.uninitialized<uint64_t>(type->length()).data();
    entry.offsets = offset;
    for (const Member &member : type->members()) {
      Entry part = known(member.type);
      *offset = member.offset != kNone ? member.offset : llvm::alignTo(entry.size, part.alignment);
      entry.size = std::min(std::max(entry.size, *offset++ + part.size), kTooLarge);
      entry.alignment = std::max(entry.alignment, part.alignment);
      entry.opaque |= part.opaque;
    }
    if (rules_.std140 && entry.size)
      entry.alignment = std::max(entry.alignment, kStd140Alignment);
    if (!type->hasLayout())
      entry.size = llvm::alignTo(entry.size, entry.alignment);
    return entry;
  }
  entry = known(type->element());
  if (rules_.std140 && entry.size) {
    entry.alignment = std::max(entry.alignment, kStd140Alignment);
    entry.size = llvm::alignTo(entry.size, entry.alignment);
  }
  uint64_t toLast = (type->length() - 1) * strideOf(type, entry.size);
  entry.size = type->length() ? std::min(toLast + entry.size, kTooLarge) : 0;
  return entry;
}

MemoryLayout::Entry MemoryLayout::of(const Type *type) {
  auto isDone = [&](const Type *part) {
    return !part->isAggregate() || aggregates_.contains(part);
  };
  if (!isDone(type))
    walkPartsFirst(type, isDone,
                   [&](const Type *part) { aggregates_.try_emplace(part, measure(part)); });
  return known(type);
}

// Each variable is aligned as far as its size allows. With the most aligned first, that makes wide
// accesses possible and costs no padding.
uint32_t MemoryLayout::place(std::span<const Variable *> variables, uint32_t start,
                             std::span<uint32_t> offsets, uint64_t largestAlignment) {
  auto overlaid = [](const Variable *variable) {
    return variable->mode() == Mode::Shared && variable->type()->isBlock();
  };
  auto alignmentOf = [&](const Variable *variable) {
    return std::max<uint64_t>(
        alignment(variable->type()),
        llvm::MinAlign(size(variable->type()), std::max(largestAlignment, kWidestAccess)));
  };
  std::ranges::sort(variables, {}, [&](const Variable *variable) {
    return std::tuple(!overlaid(variable), ~alignmentOf(variable), variable->index());
  });
  uint64_t end = start;
  for (const Variable *variable : variables) {
    uint64_t offset = overlaid(variable) ? llvm::alignTo(start, kWidestAccess)
                                         : llvm::alignTo(end, alignmentOf(variable));
    end = std::max(end, offset + size(variable->type()));
    if (end >= kTooLarge)
      fail("with \"", variable->name(), "\", the ", variable->mode(),
           " variables need 4 GiB or more, which is past the limit of a 32-bit offset");
    offsets[variable->index()] = static_cast<uint32_t>(offset);
  }
  return static_cast<uint32_t>(end);
}

} // namespace spirnir
