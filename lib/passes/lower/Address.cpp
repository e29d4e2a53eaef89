#include "passes/lower/Address.h"
#include "ir/Kernels.h"
#include "passes/lower/Rewrite.h"
#include "support/Failure.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

Instr *baseAddress(Builder &builder, const Address &address, uint64_t bytes) {
  using enum Intrinsic;
  switch (address.memory->mode) {
  case Mode::Ubo: return builder.intrinsic(load_ubo_address, {address.index}, {address.access()});
  case Mode::Ssbo: return builder.intrinsic(load_ssbo_address, {address.index}, {address.access()});
  case Mode::Shared: return builder.intrinsic(load_shared_base_ptr, {});
  case Mode::Constant: return builder.intrinsic(load_constant_base_ptr, {});
  case Mode::ShaderRecord: return builder.intrinsic(load_shader_record_ptr, {});
  case Mode::PushConst: {
    IntrinsicInstr *base = builder.intrinsic(load_push_constant_base_ptr, {});
    address.describeRange(base, bytes);
    return base;
  }
  default: return builder.intrinsic(load_scratch_base_ptr, {});
  }
}

/// A count, made 32 bits and so small that its product with the stride does not wrap.
Instr *clampCount(Builder &builder, Instr *count, uint64_t stride) {
  count = builder.convert(count, ScalarKind::Int, ScalarKind::Int, std::max(count->bitSize(), 32U));
  uint64_t largest = UINT32_MAX / std::max<uint64_t>(stride, 1);
  count = builder.umin(count, builder.immInt(largest, count->bitSize()));
  return builder.convert(count, ScalarKind::Uint, ScalarKind::Uint, 32);
}

} // namespace

Address Address::startOf(const Memory &memory, Instr *index) {
  return {.memory = &memory,
          .index = index,
          .alignMul = memory.baseAlignment,
          .range = memory.size,
          .robustness = memory.robust ? Robustness::PerElement : Robustness::None};
}

// The upper half is the complement of the index, so that the start of buffer 0 is not null.
Instr *Address::pack(Builder &builder) const {
  if (memory->mode == Mode::Global)
    return offset(builder);
  if (memory->addressBits && memory->mode == Mode::Constant)
    return globalAddress(builder, 0);
  if (bank)
    fail("a pointer into bank ", bank, " of the push constants cannot become a value");
  Instr *low = offset(builder);
  // With the tag in the lower half as well, no offset near zero wraps around or is null.
  if (memory->addressBits) {
    Instr *tag = builder.immInt(tagOf(memory->mode));
    Instr *high = memory->addressBits == 32 ? builder.immInt(0) : upperHalf ? upperHalf : tag;
    return builder.pack_64_2x32(builder.vec2(builder.iadd(low, tag), high));
  }
  Instr *high = index ? builder.inot(index) : upperHalf ? upperHalf : builder.immInt(UINT32_MAX);
  return builder.pack_64_2x32(builder.vec2(low, high));
}

Address Address::unpack(Builder &builder, const Memory &memory, Instr *pointer) {
  Address address = startOf(memory);
  address.alignMul = 1;
  address.dynamic = pointer;
  if (memory.mode == Mode::Global)
    return address;
  Instr *halves = builder.unpack_64_2x32(pointer);
  address.dynamic = builder.materialize(channel(halves, 0));
  if (memory.addressBits)
    address.dynamic = builder.isub(address.dynamic, builder.immInt(tagOf(memory.mode)));
  if (memory.isBuffer())
    address.index = builder.inot(channel(halves, 1));
  else
    address.upperHalf = builder.materialize(channel(halves, 1));
  return address;
}

void Address::advance(uint64_t bytes) {
  constant = robustness == Robustness::None
                 ? constant + bytes
                 : std::min<uint64_t>(llvm::SaturatingAdd(constant, bytes), UINT32_MAX);
  alignOffset = (alignOffset + bytes) & (alignMul - 1);
}

void Address::advance(Builder &builder, Instr *count, uint64_t stride, bool mayGoBack) {
  bool checked = robustness != Robustness::None;
  if (const auto *known = dyn_cast<LoadConstInstr>(count); known && !(checked && mayGoBack)) {
    auto steps = static_cast<uint64_t>(known->signedValue());
    return advance(checked ? llvm::SaturatingMultiply(steps, stride) : steps * stride);
  }
  if (checked && !mayGoBack) {
    Instr *term = addScaled(builder, nullptr, clampCount(builder, count, stride), stride);
    dynamic = dynamic ? builder.uadd_sat(dynamic, term) : term;
  } else {
    if (checked) {
      dynamic = offset(builder);
      constant = 0;
    }
    count = builder.convert(count, ScalarKind::Int, ScalarKind::Int, memory->offsetBits());
    dynamic = addScaled(builder, dynamic, count, stride);
  }
  alignMul = static_cast<uint32_t>(llvm::MinAlign(alignMul, stride));
  alignOffset &= alignMul - 1;
}

void Address::assumeAligned(uint32_t alignment) {
  if (alignment > llvm::MinAlign(alignMul, alignOffset)) {
    alignMul = alignment;
    alignOffset = 0;
  }
}

Instr *Address::offset(Builder &builder) const {
  if (dynamic && constant == 0)
    return dynamic;
  Instr *known = builder.immInt(constant, memory->offsetBits());
  if (!dynamic)
    return known;
  return builder.alu(robustness == Robustness::None ? AluOp::iadd : AluOp::uadd_sat,
                     {dynamic, known});
}

Instr *Address::globalAddress(Builder &builder, uint64_t bytes) const {
  if (memory->mode == Mode::Global)
    return offset(builder);
  Instr *base = baseAddress(builder, *this, bytes);
  return dynamic || constant ? builder.iadd(base, builder.u2u64(offset(builder))) : base;
}

Instr *Address::memorySize(Builder &builder) const {
  if (!memory->isBuffer())
    return builder.immInt(memory->size);
  Intrinsic op = memory->mode == Mode::Ubo ? Intrinsic::get_ubo_size : Intrinsic::get_ssbo_size;
  return builder.intrinsic(op, {index}, {access()});
}

void Address::describeRange(IntrinsicInstr *access, uint64_t bytes) const {
  access->setAttr(Attr::RangeBase, dynamic ? rangeBase : static_cast<uint32_t>(constant));
  access->setAttr(Attr::Range, dynamic ? range : static_cast<uint32_t>(bytes));
  access->setAttr(Attr::Bank, bank);
}

} // namespace spirnir
