// A kernel's types have OpenCL C's layout in every address space, which the module does not spell
// out. A vector is aligned to its size, and one of three components is as large as one of four. In
// memory a pointer is an integer, so no type leads back to itself.
#include "ir/Kernels.h"
#include "ir/MemoryLayout.h"
#include "translate/Context.h"

#include <llvm/Support/MathExtras.h>

namespace spirnir::translator {

using Kind = SpvType::Kind;

Mode Types::modeInKernel(spv::StorageClass storage) {
  using enum spv::StorageClass;
  switch (storage) {
  case Function: return Mode::FunctionTemp;
  case Workgroup: return Mode::Shared;
  // A pointer to constants may lead to a buffer as well as to the kernel's own.
  case UniformConstant:
  case CrossWorkgroup: return Mode::Global;
  case Generic: return Mode::Generic;
  case Input: return Mode::ShaderTemp;
  default: fail("the storage class ", spv::describe(storage), " is not supported in a kernel");
  }
}

Types::Extent Types::extentOf(const SpvType &type) {
  const Type *built = ir(type, Flavor::LaidOut);
  if (!built->isValue())
    return extents_.at(type.id, ctx_.scratch);
  uint32_t size = componentBytes(built) * std::bit_ceil(built->numComponents());
  return {size, size};
}

const Type *Types::buildForKernel(const SpvType &type, Flavor flavor) {
  TypeTable &table = ctx_.shader.types();
  auto setExtent = [&](uint64_t size, uint64_t alignment) {
    if (size = llvm::alignTo(size, alignment); size > INT32_MAX)
      fail("the type ", ctx_.describe(type.id), " takes 2 GiB or more");
    extents_.at(type.id, ctx_.scratch) = {static_cast<uint32_t>(size),
                                          static_cast<uint32_t>(alignment)};
  };
  auto partOf = [&](const SpvType &part) {
    Extent extent = extentOf(part);
    if (!extent.alignment)
      fail("a kernel's memory cannot hold the type ", ctx_.describe(part.id));
    return extent;
  };
  switch (type.kind) {
  case Kind::Pointer: return Type::get(ScalarKind::Uint, addressBits(ctx_.shader));
  case Kind::Handle: return table.pointer(modeOf(type), type.simple());
  case Kind::WideVector:
  case Kind::Array: {
    Extent element = partOf(*type.element);
    uint64_t size = uint64_t{element.size} * type.length;
    setExtent(size, type.is(Kind::Array) ? element.alignment : std::bit_ceil(size));
    return table.array(ir(*type.element, flavor), type.length, element.size);
  }
  case Kind::Struct: {
    bool isPacked = ctx_.module.findDecoration(type.id, spv::Decoration::CPacked);
    std::span<Member> members = ctx_.scratch.filled<Member>(type.length);
    uint64_t end = 0, alignment = 1;
    for (uint32_t i = 0; i < type.length; ++i) {
      Extent part = partOf(type.child(i));
      uint32_t own = isPacked ? 1 : part.alignment;
      end = llvm::alignTo(end, own);
      members[i] = {.type = ir(type.child(i), flavor), .offset = static_cast<uint32_t>(end)};
      end += part.size;
      alignment = std::max<uint64_t>(alignment, own);
    }
    setExtent(end, alignment);
    return table.structure(ctx_.module.name(type.id), members);
  }
  default: fail("a kernel's memory cannot hold the type ", ctx_.describe(type.id));
  }
}

} // namespace spirnir::translator
