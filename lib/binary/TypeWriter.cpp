#include "binary/TypeWriter.h"
#include "ir/Walks.h"

#include <llvm/Support/xxhash.h>

namespace spirnir::binary {

uint32_t TypeWriter::referenceTo(const Type *type) const {
  if (!type)
    return kAbsent;
  if (type->is(TypeKind::Scalar) || (type->is(TypeKind::Vector) && !type->stride()))
    return kFirstReference + basicTypeNumber(type);
  return types_.references.lookup(type);
}

uint32_t TypeWriter::referenceTo(const Constant *constant) const {
  return constant ? constants_.references.lookup(constant) : kAbsent;
}

template <class Node> void TypeWriter::write(const Node *root, Definitions &definitions) {
  auto isDefined = [&](const Node *node) { return referenceTo(node) != kDefinitionFollows; };
  auto defineOnce = [&](const Node *node) {
    auto start = static_cast<uint32_t>(out_.size());
    out_.number(kDefinitionFollows);
    define(node);
    std::span<const uint8_t> bytes = out_.from(start);
    Definitions::Written own{start, static_cast<uint32_t>(bytes.size()), definitions.nextReference};
    // The map keeps its two highest keys for itself.
    uint64_t hash = llvm::xxh3_64bits(llvm::ArrayRef(bytes.data(), bytes.size())) >> 1;
    auto [first, isNew] = definitions.byHash.try_emplace(hash, own);
    bool repeats =
        !isNew && !keepsIdentity(node) &&
        std::ranges::equal(out_.from(first->second.start).first(first->second.size), bytes);
    if (repeats)
      out_.truncate(start);
    definitions.references[node] = repeats ? first->second.reference : definitions.nextReference++;
  };
  uint32_t reference = referenceTo(root);
  if (reference == kDefinitionFollows) {
    walkPartsFirst(root, isDefined, defineOnce);
    reference = referenceTo(root);
  }
  out_.number(reference);
}

void TypeWriter::write(const Type *type) { write(type, types_); }
void TypeWriter::write(const Constant *constant) { write(constant, constants_); }

void TypeWriter::define(const Type *type) {
  out_.write(type->kind());
  switch (type->kind()) {
  case TypeKind::Vector:
    out_.number(kFirstReference + basicTypeNumber(type));
    return out_.number(type->stride());
  case TypeKind::Matrix:
    out_.number(referenceTo(type->element()));
    out_.number(type->length());
    out_.number(type->stride());
    return out_.write(type->isRowMajor());
  case TypeKind::Array:
    out_.number(referenceTo(type->element()));
    out_.number(type->length());
    return out_.number(type->stride());
  case TypeKind::Struct:
    name(type->name());
    out_.write(type->isBlock());
    out_.number(type->length());
    for (const Member &member : type->members()) {
      out_.write(member);
      out_.number(referenceTo(member.type));
      name(member.name);
      member.io ? out_.write(*member.io) : out_.number(0);
    }
    return;
  case TypeKind::Pointer:
    out_.write(type->mode());
    return out_.number(referenceTo(type->element()));
  case TypeKind::Texture:
  case TypeKind::SampledImage:
  case TypeKind::Image: out_.number(referenceTo(type->element())); return out_.write(type->image());
  case TypeKind::BufferDescriptor: return out_.write(type->mode());
  case TypeKind::CooperativeMatrix:
    out_.number(referenceTo(type->element()));
    return out_.write(type->cooperativeMatrix());
  case TypeKind::TensorLayout:
  case TypeKind::TensorView:
    out_.write(type->tensor());
    for (uint8_t dimension : type->tensor().permutation)
      out_.number(dimension);
    return;
  default: return;
  }
}

void TypeWriter::define(const Constant *constant) {
  out_.write(constant->isValue());
  if (constant->isValue()) {
    out_.number(constant->components().size());
    for (uint64_t component : constant->components())
      out_.number(component);
  } else {
    out_.number(constant->elements().size());
    for (const Constant *element : constant->elements())
      out_.number(referenceTo(element));
  }
}

} // namespace spirnir::binary
