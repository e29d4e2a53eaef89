// lower_explicit_io: derefs of buffers, push constants, shared, scratch and global memory become
// arithmetic on offsets.
//
// One walk in program order gives each pointer an Address, from its parent's or, at a cast, from
// the 64 bits that it travelled in. Accesses are rebuilt from the Address; any other use gets those
// bits.
#include "passes/lower/LowerGenericPointers.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/MemoryAccess.h"
#include "passes/lower/MemoryPlan.h"
#include "passes/lower/Rewrite.h"

#include <algorithm>

namespace spirnir {
namespace {

/// What a user needs in place of a pointer.
enum class Need : uint8_t {
  Nothing,     ///< It is lowered itself.
  Bits,        ///< A phi, a comparison, a store of the pointer…
  SameDeref,   ///< A call.
  GlobalDeref, ///< An intrinsic that has no form with an offset, such as cmat_load.
};

Need needOf(const Use &use, Mode mode) {
  const Instr *user = use.user();
  if (continuesChain(use, mode))
    return Need::Nothing;
  if (isa<CallInstr>(user))
    return Need::SameDeref;
  if (isa<TexInstr>(user))
    return (TexSrc::Texture | TexSrc::Sampler).has(use.role()) ? Need::GlobalDeref : Need::Bits;
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(user);
  if (!intrinsic || info(intrinsic->op()).srcs[use.position()].kind != Operand::Kind::Deref)
    return Need::Bits;
  Intrinsic op = intrinsic->op();
  bool lowered = isMemoryAccess(op) || op == Intrinsic::deref_buffer_array_length ||
                 op == Intrinsic::ptr_diff || op == Intrinsic::raw_access_chain;
  return lowered ? Need::Nothing : Need::GlobalDeref;
}

class ExplicitIoLowering {
public:
  ExplicitIoLowering(Function &function, const MemoryPlan &plan, MemoryLayout &layout)
      : scratch_(function.shader().limits().memoryBytes), addresses_(function, scratch_),
        builder_(function), plan_(plan), layout_(layout) {}

  bool run() {
    bool progress = rewriteInstrs(builder_.function(), [&](Builder &, Instr *instr) {
      builder_.setCursorBefore(instr);
      if (auto *deref = dyn_cast<DerefInstr>(instr))
        return lowerPointer(deref, addressOfDeref(deref));
      auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
      return intrinsic && lowerIntrinsic(intrinsic);
    });
    addresses_.eraseUnused();
    return progress;
  }

private:
  std::optional<Address> addressOfDeref(const DerefInstr *deref) {
    const Memory *memory = plan_.memory(deref->mode());
    if (!memory)
      return std::nullopt;
    if (deref->derefKind() == DerefKind::Var) {
      if (!plan_.lowers(deref))
        return std::nullopt;
      if (deref->mode() == Mode::Global)
        return addressOfProgramVariable(*memory, deref);
      Address address = Address::startOf(*memory);
      address.advance(plan_.offset(deref->variable()));
      address.bank = deref->variable()->bank();
      return address;
    }
    if (const Address *parent = addresses_.find(deref->src(0)))
      return step(*parent, deref);
    bool startsChain = !deref->parent() || deref->parent()->mode() != deref->mode();
    if (!startsChain || !plan_.lowers(deref) || isAsLowAsItGets(deref))
      return std::nullopt;
    return step(Address::unpack(builder_, *memory, deref->src(0)), deref);
  }

  /// Such a variable outlives the kernel, so the driver places it. Its deref stays, as its address.
  std::optional<Address> addressOfProgramVariable(const Memory &memory, const DerefInstr *deref) {
    for (const Use *use : deref->uses())
      if (needOf(*use, Mode::Global) == Need::Nothing)
        return Address::unpack(builder_, memory, builder_.derefVar(deref->variable()));
    return std::nullopt;
  }

  /// Whether it is a cast that this pass would only build again.
  static bool isAsLowAsItGets(const DerefInstr *cast) {
    for (const Use *use : cast->uses())
      if (Need need = needOf(*use, cast->mode());
          need != Need::SameDeref && (need != Need::GlobalDeref || cast->mode() != Mode::Global))
        return false;
    return true;
  }

  Address step(Address address, const DerefInstr *deref) {
    address.nonUniform |= deref->flags().has(InstrFlag::NonUniform);
    if (deref->derefKind() == DerefKind::Struct) {
      address.advance(layout_.memberOffset(deref->parent()->type(), deref->member()));
      return address;
    }
    if (deref->derefKind() == DerefKind::Array)
      return stepIntoArray(address, deref);
    // These two can leave the array that the range was narrowed to.
    address.rangeBase = 0;
    address.range = address.memory->size;
    if (deref->derefKind() == DerefKind::Cast)
      address.assumeAligned(deref->alignment());
    else if (selectsBuffer(*deref))
      reindex(address, deref);
    else
      address.advance(builder_, deref->arrayIndex(), strideOr(deref->stride(), deref), true);
    return address;
  }

  Address stepIntoArray(Address address, const DerefInstr *deref) {
    const Type *array = deref->parent()->type();
    if (selectsBuffer(*deref)) {
      reindex(address, deref);
      return address;
    }
    if (!address.dynamic && !isa<LoadConstInstr>(deref->arrayIndex())) {
      address.rangeBase = std::min<uint64_t>(address.constant, address.memory->size);
      uint32_t rest = address.memory->size - address.rangeBase;
      address.range = array->length() ? std::min<uint64_t>(layout_.size(array), rest) : rest;
    }
    address.advance(builder_, deref->arrayIndex(), layout_.stride(array), false);
    return address;
  }

  void reindex(Address &address, const DerefInstr *deref) {
    Instr *delta = addScaled(builder_, nullptr, arrayIndexAs(builder_, deref),
                             countDescriptors(deref->type()));
    address.index = builder_.intrinsic(Intrinsic::vulkan_resource_reindex, {address.index, delta},
                                       {deref->mode()});
    address.index->setFlags(deref->flags() & InstrFlag::NonUniform);
  }

  uint64_t strideOr(uint32_t stride, const DerefInstr *pointer) {
    return stride ? stride : layout_.size(pointer->type());
  }

  bool lowerPointer(Instr *pointer, const std::optional<Address> &address) {
    if (!address)
      return false;
    addresses_.add(pointer, *address);
    Instr *standIns[4] = {};
    for (Use *use : pointer->uses()) {
      Need need = needOf(*use, address->memory->mode);
      if (need == Need::Nothing)
        continue;
      Instr *&standIn = standIns[static_cast<size_t>(need)];
      if (!standIn)
        standIn = buildStandIn(pointer, *address, need);
      use->set(standIn);
    }
    return true;
  }

  Instr *buildStandIn(const Instr *pointer, const Address &address, Need need) {
    const auto *deref = dyn_cast<DerefInstr>(pointer);
    if (!deref || need == Need::Bits)
      return address.pack(builder_);
    bool global = need == Need::GlobalDeref;
    Instr *bits =
        global ? address.globalAddress(builder_, address.memory->size) : address.pack(builder_);
    Instr *cast = builder_.derefCast(bits, global ? Mode::Global : deref->mode(), deref->type());
    cast->setFlags(deref->flags());
    return cast;
  }

  bool lowerIntrinsic(IntrinsicInstr *instr) {
    if (instr->op() == Intrinsic::load_vulkan_descriptor) {
      const Memory *memory = plan_.memory(instr->attr<Mode>(Attr::Mode));
      return memory && memory->isBuffer() &&
             lowerPointer(instr, Address::startOf(*memory, instr->src(0)));
    }
    if (instr->op() == Intrinsic::ptr_diff)
      return lowerDifference(instr);
    // Any other use of a lowered pointer has been replaced by now.
    const Address *address = instr->numSrcs() ? addresses_.find(instr->src(0)) : nullptr;
    if (!address)
      return false;
    if (instr->op() == Intrinsic::raw_access_chain)
      return lowerPointer(instr, addressOfRawChain(instr, *address));
    replaceInstr(instr, isMemoryAccess(instr->op()) ? buildMemoryAccess(builder_, instr, *address)
                                                    : buildArrayLength(instr, *address));
    return true;
  }

  Address addressOfRawChain(const IntrinsicInstr *chain, Address address) {
    auto robustness = chain->attr<Robustness>(Attr::Robustness);
    bool checked = robustness != Robustness::None && address.memory->isBuffer();
    if (checked)
      address.robustness = robustness;
    address.nonUniform |= chain->flags().has(InstrFlag::NonUniform);
    auto widened = [&](Instr *count) {
      return builder_.convert(count, ScalarKind::Uint, ScalarKind::Uint,
                              address.memory->offsetBits());
    };
    uint32_t stride = chain->attr(Attr::Stride);
    address.advance(builder_, widened(chain->src(1)), stride, false);
    if (checked && robustness == Robustness::PerElement) {
      // Unless all of the element is in bounds, none of it is.
      Address end = address;
      end.advance(stride);
      Instr *size = address.memorySize(builder_), *nowhere = builder_.immInt(UINT32_MAX);
      Instr *fits = builder_.uge(size, end.offset(builder_));
      address.dynamic = builder_.bcsel(fits, address.offset(builder_), nowhere);
      address.constant = 0;
    }
    address.advance(builder_, widened(chain->src(2)), 1, false);
    return address;
  }

  Instr *buildArrayLength(const IntrinsicInstr *query, Address address) {
    address.nonUniform |= query->access().has(Access::NonUniform);
    Instr *size = address.memorySize(builder_);
    Instr *start =
        builder_.convert(address.offset(builder_), ScalarKind::Uint, ScalarKind::Uint, 32);
    Instr *bytes = builder_.usub_sat(size, start);
    Instr *length = builder_.udiv(bytes, builder_.immInt(layout_.stride(query->deref()->type())));
    return builder_.convert(length, ScalarKind::Uint, ScalarKind::Uint, query->bitSize());
  }

  bool lowerDifference(IntrinsicInstr *difference) {
    if (!addresses_.find(difference->src(0)) && !addresses_.find(difference->src(1)))
      return false;
    auto offsetOf = [&](Instr *pointer) {
      const Address *address = addresses_.find(pointer);
      return address ? builder_.convert(address->offset(builder_), ScalarKind::Uint,
                                        ScalarKind::Uint, 64)
                     : pointer;
    };
    Instr *first = offsetOf(difference->src(0));
    Instr *bytes = builder_.isub(first, offsetOf(difference->src(1)));
    uint64_t stride = strideOr(difference->attr(Attr::Stride), difference->deref());
    replaceInstr(difference, builder_.idiv(bytes, builder_.immInt(stride, 64)));
    return true;
  }

  Scratch<> scratch_;
  InstrTable<Address> addresses_;
  Builder builder_;
  const MemoryPlan &plan_;
  MemoryLayout &layout_;
};

} // namespace

bool lowerExplicitIo(Shader &shader, const LoweringOptions &options) {
  bool progress = lowerVariableInitializers(shader);
  progress |= lowerVarCopies(shader);
  progress |= lowerGenericPointers(shader);
  progress |= lowerBufferDescriptors(shader, options);

  Scratch<> scratch(shader.limits().memoryBytes);
  MemoryLayout layout(scratch);
  MemoryPlan plan(shader, options, layout, scratch);
  progress |= lowerFunctions(
      shader, [&](Function &function) { return ExplicitIoLowering(function, plan, layout).run(); });
  return plan.declare() || progress;
}

} // namespace spirnir
