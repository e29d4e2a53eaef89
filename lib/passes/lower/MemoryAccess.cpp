#include "passes/lower/MemoryAccess.h"
#include "ir/MemoryLayout.h"
#include "passes/lower/Rewrite.h"
#include "verify/Verifier.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <bit>

namespace spirnir {
namespace {

using enum Intrinsic;

/// One operation in each way of addressing.
struct Forms {
  Intrinsic deref, global, ssbo, shared;
  std::optional<Intrinsic> scratch, ubo, pushConstant, constant;
};

constexpr Forms kForms[] = {
    {load_deref, load_global, load_ssbo, load_shared, load_scratch, load_ubo, load_push_constant,
     load_constant},
    {store_deref, store_global, store_ssbo, store_shared, store_scratch},
    {deref_atomic, global_atomic, ssbo_atomic, shared_atomic},
    {deref_atomic_swap, global_atomic_swap, ssbo_atomic_swap, shared_atomic_swap},
    {deref_atomic_load, global_atomic_load, ssbo_atomic_load, shared_atomic_load},
    {deref_atomic_store, global_atomic_store, ssbo_atomic_store, shared_atomic_store},
};

const Forms *formsOf(Intrinsic op) {
  const Forms *forms = std::ranges::find(kForms, op, &Forms::deref);
  return forms == std::end(kForms) ? nullptr : forms;
}

/// Empty where the access needs a global address.
std::optional<Intrinsic> offsetForm(const Forms &forms, const Memory &memory) {
  if (memory.format == AddressFormat::Global64)
    return std::nullopt;
  switch (memory.mode) {
  case Mode::Ubo: return forms.ubo;
  case Mode::Ssbo: return forms.ssbo;
  case Mode::PushConst: return forms.pushConstant;
  case Mode::Constant: return forms.constant;
  case Mode::Shared: return forms.shared;
  default: return forms.scratch;
  }
}

class AccessBuilder {
public:
  AccessBuilder(Builder &builder, const IntrinsicInstr *access)
      : builder_(builder), access_(access), type_(access->deref()->type()),
        bytes_(componentBytes(type_)),
        mask_(access->op() == store_deref ? access->attr(Attr::WriteMask)
                                          : (1U << type_->numComponents()) - 1) {
    for (const Use &use : access->srcs().subspan(1))
      data_.push_back(toMemory(use.value()));
  }

  Instr *build(Address address) {
    // A kernel's packed struct may put a scalar anywhere, and then says so.
    uint32_t promised = access_->attr(Attr::Align);
    bool mayBePacked = promised && builder_.shader().stage() == Stage::Kernel;
    address.assumeAligned(mayBePacked ? promised : std::max(promised, bytes_));
    bool apart = type_->stride() != 0 || address.robustness == Robustness::PerComponent;
    Instr *result = apart ? eachComponent(address) : checked(address, 0, type_->numComponents());
    if (result && type_->bitSize() == 1)
      return builder_.ine(result, builder_.immInt(0));
    return result;
  }

private:
  Instr *toMemory(Instr *value) {
    if (value->bitSize() != 1)
      return value;
    Instr *one = builder_.immInt(1);
    return builder_.bcsel(value, one, builder_.immInt(0));
  }

  Instr *eachComponent(Address address) {
    AluSrc results[4];
    for (unsigned i = 0; i < type_->numComponents(); ++i) {
      if (Instr *result = mask_ >> i & 1 ? checked(address, i, 1) : nullptr)
        results[i] = result;
      address.advance(type_->stride() ? type_->stride() : bytes_);
    }
    return access_->hasResult() ? builder_.vec({results, type_->numComponents()}) : nullptr;
  }

  /// Accesses `count` components from `first` on, which lie side by side at the address.
  Instr *checked(const Address &address, unsigned first, unsigned count) {
    uint32_t mask = mask_ >> first & ((1U << count) - 1);
    if (address.robustness == Robustness::None)
      return unchecked(address, first, count, mask);
    constexpr uint64_t kZeros[4] = {};
    Instr *zero = access_->hasResult() ? builder_.constant(bytes_ * 8, {kZeros, count}) : nullptr;
    Instr *size = address.memorySize(builder_);
    Instr *end = builder_.usub_sat(size, builder_.immInt(std::bit_width(mask) * bytes_ - 1));
    If *inBounds = builder_.pushIf(builder_.ult(address.offset(builder_), end));
    Instr *result = unchecked(address, first, count, mask);
    builder_.pop(inBounds);
    return result ? builder_.ifPhi(inBounds, result, zero) : nullptr;
  }

  Instr *unchecked(const Address &address, unsigned first, unsigned count, uint32_t mask) {
    const Forms &forms = *formsOf(access_->op());
    std::optional<Intrinsic> op = offsetForm(forms, *address.memory);
    llvm::SmallVector<Instr *, 4> srcs;
    if (op) {
      if (address.index)
        srcs.push_back(address.index);
      srcs.push_back(address.offset(builder_));
    } else {
      bool constant = forms.deref == load_deref && isReadOnly(address.memory->mode);
      op = constant ? load_global_constant : forms.global;
      srcs.push_back(address.globalAddress(builder_, count * bytes_));
    }
    for (Instr *value : data_) {
      value = builder_.materialize(count == 1 ? channel(value, first) : value);
      srcs.insert(forms.deref == store_deref ? srcs.begin() : srcs.end(), value);
    }

    bool gives = access_->hasResult();
    IntrinsicInstr *lowered =
        builder_.intrinsic(*op, srcs, {}, gives ? bytes_ * 8 : 0, gives ? count : 0);
    inherit(lowered, access_);
    lowered->setAttr(Attr::Access, (access_->access() | address.access()).bits());
    lowered->setAttr(Attr::WriteMask, mask);
    lowered->setAttr(Attr::AlignMul, address.alignMul);
    lowered->setAttr(Attr::AlignOffset, address.alignOffset);
    address.describeRange(lowered, count * bytes_);
    return gives ? lowered : nullptr;
  }

  Builder &builder_;
  const IntrinsicInstr *access_;
  const Type *type_;
  uint32_t bytes_; ///< Of a component.
  uint32_t mask_;  ///< The components that take part.
  llvm::SmallVector<Instr *, 2> data_;
};

} // namespace

bool isMemoryAccess(Intrinsic op) { return formsOf(op) != nullptr; }

Instr *buildMemoryAccess(Builder &builder, const IntrinsicInstr *access, Address address) {
  return AccessBuilder(builder, access).build(address);
}

} // namespace spirnir
