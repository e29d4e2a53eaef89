// One walk follows each pointer from its variable or binding to its accesses. A pointer that goes
// into a phi, a call or memory is lost track of: at the end, it gets every use that was made of
// pointers of unknown origin in its mode.
#include "analysis/info/Usage.h"
#include "analysis/InstrTable.h"
#include "ir/BuiltIns.h"
#include "ir/Descriptors.h"

#include <array>

namespace spirnir {
namespace {

using enum Intrinsic;

/// The mode of the memory that a source of an intrinsic points into, if it is a pointer.
std::optional<Mode> pointerMode(const IntrinsicInstr *instr, unsigned position) {
  if (info(instr->op()).srcs[position].kind == Operand::Kind::Deref)
    return instr->deref(position)->mode();
  const IntrinsicTraits &row = traits(instr->op());
  if (position != row.address)
    return std::nullopt;
  Mode mode = row.memory.value_or(instr->attr<Mode>(Attr::Mode));
  // The other memories take a bare offset.
  return isBufferMode(mode) || mode == Mode::Global ? std::optional(mode) : std::nullopt;
}

class UsageFinder {
public:
  UsageFinder(const Shader &shader, VaryingLayout &varyings, MemoryLayout &memory,
              UsageListener &listener)
      : shader_(shader), varyings_(varyings), memory_(memory), listener_(listener),
        scratch_(shader.limits().memoryBytes) {}

  void run() {
    for (const Variable *variable : shader_.variables())
      if (variable->initializer() && variable->mode() == Mode::ShaderOut)
        listener_.used(targetOf(variable), MemoryUse::Write);
    for (const Function *function : shader_.functions()) {
      InstrTable<Referent> targets(*function, scratch_);
      for (const Block *block : function->blocks())
        for (Instr *instr : block->instrs())
          if (std::optional<Referent> target = visit(instr, targets)) {
            const Referent &added = targets.add(instr, *target);
            if (added.isKnown() && isLost(instr, added))
              lost_.push(&added);
          }
    }
    for (const Referent *target : lost_)
      // A buffer needs its descriptor even if its pointer is only compared.
      if (const auto &uses = unknownUses_[static_cast<size_t>(target->mode)];
          uses || isBufferMode(target->mode))
        listener_.used(widened(*target), uses.value_or(Flags<MemoryUse>()));
  }

private:
  Referent targetOf(const Variable *variable) {
    Referent target{variable->mode(), variable, variable->descriptorSet(), variable->binding()};
    if (isInterfaceMode(target.mode))
      target.varying = Varying::of(variable, shader_.stage());
    if (target.mode == Mode::PushConst) {
      const Type *type = variable->type();
      bool open = type->is(TypeKind::Struct) && type->length() != 0;
      target.offset = open ? MemoryLayout::kTooLarge : 0;
      for (uint32_t i = 0; open && i < type->length(); ++i)
        target.offset = std::min(target.offset, memory_.memberOffset(type, i));
      target.size = memory_.size(type) - std::min(target.offset, memory_.size(type));
    }
    target.exact = !variable->hasViews();
    return target;
  }

  /// All that arithmetic on the pointer can reach.
  Referent widened(const Referent &target) {
    Referent whole = target.variable ? targetOf(target.variable) : target;
    whole.exact = false;
    return whole;
  }

  Referent step(Referent target, const DerefInstr *deref) {
    if ((DerefKind::Cast | DerefKind::PtrAsArray).has(deref->derefKind()))
      return widened(target);
    const DerefInstr *parent = deref->parent();
    const Type *type = parent->type();
    if (!target.exact ||
        (parent->derefKind() == DerefKind::Var && target.variable->isArrayed(shader_.stage())))
      return target;
    bool isMember = deref->derefKind() == DerefKind::Struct;
    const auto *known = isMember ? nullptr : dyn_cast<LoadConstInstr>(deref->arrayIndex());
    target.exact = isMember || (known && known->value() < type->length());
    if (!target.exact)
      return target;
    uint32_t index = isMember ? deref->member() : known->value();
    if (target.mode == Mode::PushConst) {
      target.offset = (parent->derefKind() == DerefKind::Var ? 0 : target.offset) +
                      (isMember ? memory_.memberOffset(type, index) : index * memory_.stride(type));
      target.size = memory_.size(deref->type());
    } else if (isInterfaceMode(target.mode) && type->is(TypeKind::Vector)) {
      target.vectorMask = 1U << index;
    } else if (isInterfaceMode(target.mode)) {
      target.varying = varyings_.child(target.varying, index);
    }
    return target;
  }

  /// Whether the user's result leads to what the value does.
  static bool follows(const Use &use, const Instr *value, const Referent &target) {
    if (use.position() != 0)
      return false;
    const auto *base = dyn_cast<IntrinsicInstr>(value);
    bool isBaseAddress = base && base->bitSize() == kPointerBits &&
                         base->op() != load_vulkan_descriptor && base->op() != raw_access_chain;
    if (const auto *alu = dyn_cast<AluInstr>(use.user()))
      return alu->op() == AluOp::iadd && isBaseAddress;
    if (const auto *deref = dyn_cast<DerefInstr>(use.user()))
      return deref->mode() == target.mode || deref->mode() == Mode::Global;
    return has(use.user(), IntrinsicTrait::Derives);
  }

  static bool isLost(const Instr *value, const Referent &target) {
    for (const Use *use : value->uses()) {
      const auto *intrinsic = dyn_cast<IntrinsicInstr>(use->user());
      if (!follows(*use, value, target) && !dyn_cast<TexInstr>(use->user()) &&
          !(intrinsic && pointerMode(intrinsic, use->position())))
        return true;
    }
    return false;
  }

  /// Reports what the instruction uses, and returns what its result leads to.
  std::optional<Referent> visit(const Instr *instr, const InstrTable<Referent> &targets) {
    const Referent *source = instr->numSrcs() ? targets.find(instr->src(0)) : nullptr;
    if (source && !follows(instr->use(0), instr->src(0), *source))
      source = nullptr;
    if (const auto *deref = dyn_cast<DerefInstr>(instr)) {
      if (deref->derefKind() == DerefKind::Var)
        return targetOf(deref->variable());
      return source ? step(*source, deref) : Referent{deref->mode()};
    }
    if (source)
      return widened(*source);
    if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(instr))
      return visitIntrinsic(intrinsic, targets);
    if (const auto *tex = dyn_cast<TexInstr>(instr)) {
      bool queries = (TexOp::Txs | TexOp::QueryLevels | TexOp::TextureSamples).has(tex->op());
      for (TexSrc role : {TexSrc::Texture, TexSrc::Sampler})
        if (const Referent *target = targets.find(tex->find(role)))
          report(*target, queries ? Flags<MemoryUse>() : MemoryUse::Read);
    }
    return std::nullopt;
  }

  std::optional<Referent> visitIntrinsic(const IntrinsicInstr *instr,
                                         const InstrTable<Referent> &targets) {
    if (instr->op() == vulkan_resource_index)
      return Referent{instr->attr<Mode>(Attr::Mode), nullptr, instr->attr(Attr::DescSet),
                      instr->attr(Attr::Binding)};
    if (uint32_t bank = instr->attr(Attr::Bank))
      listener_.used({Mode::PushConst, nullptr, 0, bank}, MemoryUse::Read);
    else if (traits(instr->op()).memory == Mode::PushConst)
      report({.mode = Mode::PushConst,
              .offset = instr->attr(Attr::RangeBase),
              .size = instr->attr(Attr::Range)},
             MemoryUse::Read);
    if (has(instr->op(), IntrinsicTrait::Derives))
      return Referent{*pointerMode(instr, 0)};
    if (instr->op() == load_shared_base_ptr || instr->op() == load_scratch_base_ptr)
      return Referent{*traits(instr->op()).memory};
    for (unsigned i = 0; i < instr->numSrcs(); ++i)
      if (std::optional<Mode> mode = pointerMode(instr, i)) {
        const Referent *known = targets.find(instr->src(i));
        Referent target = known ? *known : Referent{*mode};
        if (instr->op() == store_deref && target.exact && target.vectorMask == 0xf)
          target.vectorMask = instr->attr(Attr::WriteMask);
        report(target, usesOf(instr->op(), i));
      }
    return std::nullopt;
  }

  void report(const Referent &target, Flags<MemoryUse> uses) {
    if (target.isKnown())
      return listener_.used(target, uses);
    auto &unknown = unknownUses_[static_cast<size_t>(target.mode)];
    unknown = unknown.value_or(uses) | uses;
    // It may be a buffer from a heap or a driver's callback, which nothing else will report.
    if (target.mode == Mode::Global || target.mode == Mode::Ssbo || target.mode == Mode::Image)
      listener_.used({Mode::Global}, uses);
  }

  const Shader &shader_;
  VaryingLayout &varyings_;
  MemoryLayout &memory_;
  UsageListener &listener_;
  Scratch<> scratch_;
  ArenaVector<const Referent *> lost_{scratch_};
  std::array<std::optional<Flags<MemoryUse>>, std::size(EnumNames<Mode>::all)> unknownUses_;
};

} // namespace

void findUsage(const Shader &shader, VaryingLayout &varyings, MemoryLayout &memory,
               UsageListener &listener) {
  UsageFinder(shader, varyings, memory, listener).run();
}

} // namespace spirnir
