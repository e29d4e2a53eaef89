#include "interpret/Layout.h"

#include "llvm/Support/MathExtras.h"

namespace spirnir::interpret {

uint64_t Layout::size(const Type *type) {
  if (type->isAggregate())
    return measures(type).size;
  if (type->is(TypeKind::CooperativeMatrix))
    return uint64_t{share(type)} * bytesOf(type->element()->bitSize());
  if (!type->isValue())
    return 0;
  return (type->numComponents() - 1) * stride(type) + bytesOf(type->bitSize());
}

uint64_t Layout::stride(const Type *type) {
  if (type->isRowMajor() && type->is(TypeKind::Matrix))
    return bytesOf(type->bitSize());
  if (type->stride())
    return type->stride();
  return type->isValue() ? bytesOf(type->bitSize()) : size(type->element());
}

uint64_t Layout::offset(const Type *type, uint32_t index) {
  if (type->is(TypeKind::Struct))
    return measures(type).memberOffsets[index];
  return llvm::SaturatingMultiply<uint64_t>(stride(type), index);
}

uint32_t Layout::share(const Type *matrix) const {
  const CooperativeMatrixInfo &shape = matrix->cooperativeMatrix();
  return llvm::divideCeil(uint64_t{shape.rows} * shape.columns, subgroupSize_);
}

/// Measures the innermost types first, so that measure() finds its children known.
const Layout::Measures &Layout::measures(const Type *aggregate) {
  if (auto found = known_.find(aggregate); found != known_.end())
    return found->second;
  std::vector<const Type *> work = {aggregate};
  while (!work.empty()) {
    const Type *type = work.back();
    if (known_.contains(type)) {
      work.pop_back();
      continue;
    }
    for (uint32_t i = 0, end = type->is(TypeKind::Struct) ? type->length() : 1; i < end; ++i)
      if (type->child(i)->isAggregate() && !known_.contains(type->child(i)))
        work.push_back(type->child(i));
    if (work.back() == type)
      known_.emplace(type, measure(type));
  }
  return known_.at(aggregate);
}

Layout::Measures Layout::measure(const Type *aggregate) {
  Measures result;
  if (aggregate->is(TypeKind::Struct)) {
    for (const Member &member : aggregate->members()) {
      uint64_t start = member.offset == kNone ? result.size : member.offset;
      result.memberOffsets.push_back(start);
      result.size = std::max(result.size, llvm::SaturatingAdd(start, size(member.type)));
    }
  } else if (uint32_t length = aggregate->length()) {
    result.size = llvm::SaturatingAdd(offset(aggregate, length - 1), size(aggregate->element()));
  }
  return result;
}

} // namespace spirnir::interpret
