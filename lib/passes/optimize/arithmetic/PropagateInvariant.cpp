// propagate_invariant: marks `exact` the float arithmetic that an Invariant output depends on. Only
// rules that keep every bit then apply to it, so two shaders that compute the output alike agree,
// whatever else they do with its inputs.
//
// It errs toward marking. Once the value comes through a phi or a branch, every condition counts;
// once it comes through memory that the shader can write, every store to such memory does.
#include "ir/OpTraits.h"
#include "passes/optimize/arithmetic/ArithmeticPasses.h"
#include "support/Scratch.h"

#include <algorithm>
#include <utility>

namespace spirnir {
namespace {

bool isInvariantOutput(const Variable *variable) {
  if (variable->mode() != Mode::ShaderOut)
    return false;
  const Type *type = variable->type();
  while (type->is(TypeKind::Array))
    type = type->element();
  auto isInvariant = [](const Member &member) {
    return member.io && member.io->flags.has(IoFlag::Invariant);
  };
  return variable->io().flags.has(IoFlag::Invariant) ||
         (type->is(TypeKind::Struct) && std::ranges::any_of(type->members(), isInvariant));
}

/// The memory that an intrinsic reads or writes.
Flags<Mode> modesUsed(const IntrinsicInstr &instr, MemoryUse use) {
  const IntrinsicTraits &row = traits(instr.op());
  Flags<Mode> modes = row.memory && row.uses.has(use) ? *row.memory : Flags<Mode>();
  for (unsigned i = 0; i < instr.numSrcs(); ++i)
    if (const auto *deref = dyn_cast<DerefInstr>(instr.src(i)); deref && row.srcUses[i].has(use))
      modes |= deref->mode();
  return modes;
}

bool writesInvariant(const IntrinsicInstr &write) {
  if (!modesUsed(write, MemoryUse::Write).has(Mode::ShaderOut))
    return false;
  const auto *deref = write.numSrcs() ? dyn_cast<DerefInstr>(write.src(0)) : nullptr;
  if (!deref)
    return write.flagsAttr<IoFlag>(Attr::IoFlags).has(IoFlag::Invariant);
  return !deref->rootVariable() || isInvariantOutput(deref->rootVariable());
}

class InvariantMarker {
public:
  InvariantMarker(const Function &function, Arena &scratch)
      : function_(function), isReached_(scratch.filled<bool>(function.numInstrIndices())),
        pending_(scratch), writes_(scratch) {}

  /// With calls in the way, everything counts.
  bool run(bool marksAll) {
    for (const Block *block : function_.blocks())
      for (Instr *instr : block->instrs()) {
        auto *intrinsic = dyn_cast<IntrinsicInstr>(instr);
        if (marksAll || (intrinsic && writesInvariant(*intrinsic)))
          reach(instr);
        else if (intrinsic && !info(intrinsic->op()).canEliminate)
          writes_.push(intrinsic);
      }
    bool progress = false;
    while (!pending_.empty())
      progress |= visit(*pending_.pop());
    return progress;
  }

private:
  void reach(Instr *instr) {
    if (!std::exchange(isReached_[instr->index()], true))
      pending_.push(instr);
  }

  bool visit(Instr &instr) {
    for (const Use &use : instr.srcs())
      reach(use.value());
    if (isa<PhiInstr>(&instr) || instr.block()->parent())
      reachConditions();
    if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr))
      reachWrites(modesUsed(*intrinsic, MemoryUse::Read));

    const auto *alu = dyn_cast<AluInstr>(&instr);
    if (!alu || info(alu->op()).srcs[0].kind != Operand::Kind::Float ||
        alu->flags().has(InstrFlag::Exact))
      return false;
    instr.setFlags(instr.flags() | InstrFlag::Exact);
    return true;
  }

  void reachConditions() {
    if (std::exchange(reachedConditions_, true))
      return;
    for (const Block *block : function_.blocks())
      if (const auto *branch = dyn_cast<If>(block->next()))
        reach(branch->condition());
  }

  void reachWrites(Flags<Mode> modes) {
    modes = modes.without(reachedModes_);
    if (modes.empty())
      return;
    reachedModes_ |= modes;
    for (IntrinsicInstr *write : writes_)
      if (modesUsed(*write, MemoryUse::Write).has(modes))
        reach(write);
  }

  const Function &function_;
  std::span<bool> isReached_;
  ArenaVector<Instr *> pending_;
  ArenaVector<IntrinsicInstr *> writes_;
  Flags<Mode> reachedModes_;
  bool reachedConditions_ = false;
};

} // namespace

bool propagateInvariant(Shader &shader) {
  if (std::ranges::none_of(shader.variables(), isInvariantOutput))
    return false;
  bool progress = false, hasCalls = shader.entryPoint()->next() != nullptr;
  for (const Function *function : shader.functions()) {
    Scratch<> scratch(shader.limits().memoryBytes);
    progress |= InvariantMarker(*function, scratch).run(hasCalls);
  }
  return progress;
}

} // namespace spirnir
