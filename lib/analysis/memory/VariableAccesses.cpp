#include "analysis/memory/VariableAccesses.h"

#include <algorithm>

namespace spirnir {
namespace {

bool isStepToPart(const DerefInstr &deref) {
  return (DerefKind::Array | DerefKind::Struct).has(deref.derefKind());
}

bool isContained(const Use &use, bool (*accepts)(Intrinsic)) {
  if (const auto *step = dyn_cast<DerefInstr>(use.user()))
    return use.position() == 0 && isStepToPart(*step);
  const auto *access = dyn_cast<IntrinsicInstr>(use.user());
  return access && accepts(access->op()) &&
         info(access->op()).srcs[use.position()].kind == Operand::Kind::Deref;
}

} // namespace

VariableAccesses::VariableAccesses(const Shader &shader, Flags<Mode> modes, Arena &scratch,
                                   bool (*accepts)(Intrinsic))
    : uses_(scratch.filled<Uses>(shader.numVariables(), &scratch)) {
  for (Function *function : shader.functions()) {
    // Set for the derefs of these modes alone.
    std::span<Uses *> roots = scratch.uninitialized<Uses *>(function->numInstrIndices());
    for (const Block *block : function->blocks())
      for (Instr *instr = block->instrs().front(); instr; instr = instr->next()) {
        if (auto *deref = dyn_cast<DerefInstr>(instr); deref && modes.has(deref->mode())) {
          Uses *root = isStepToPart(*deref) ? roots[deref->src(0)->index()] : nullptr;
          if (deref->derefKind() == DerefKind::Var)
            root = &uses_[deref->variable()->index()];
          roots[deref->index()] = root;
          if (!root)
            continue;
          root->derefs.push(deref);
          // No slot or intrinsic tells the views apart.
          root->escapes |= deref->derefKind() == DerefKind::Var && deref->variable()->hasViews();
          for (const Use *use = deref->firstUse(); use; use = use->next())
            root->escapes |= !isContained(*use, accepts);
        } else if (auto *access = dyn_cast<IntrinsicInstr>(instr); access && access->numSrcs()) {
          const auto *target = dyn_cast<DerefInstr>(access->src(0));
          Uses *root = target && modes.has(target->mode()) ? roots[target->index()] : nullptr;
          if (root && accepts(access->op())) {
            root->accesses.push({access, function});
            root->isVolatile |= access->access().has(Access::Volatile);
          }
        }
      }
  }
}

bool VariableAccesses::eraseUnusedDerefs(const Variable *variable) {
  bool all = true;
  for (ArenaVector<DerefInstr *> &derefs = uses_[variable->index()].derefs; !derefs.empty();) {
    DerefInstr *deref = derefs.pop();
    all &= !deref->hasUses();
    if (!deref->hasUses() && deref->block())
      deref->erase();
  }
  return all;
}

DerefPath pathTo(DerefInstr *deref) {
  DerefPath path;
  for (; isStepToPart(*deref); deref = deref->parent())
    path.push_back(deref);
  std::ranges::reverse(path);
  return path;
}

std::optional<uint32_t> knownChild(const DerefInstr &step) {
  if (step.derefKind() == DerefKind::Struct)
    return step.member();
  const auto *index = dyn_cast<LoadConstInstr>(step.arrayIndex());
  if (!index || static_cast<uint64_t>(index->signedValue()) >= step.parent()->type()->length())
    return std::nullopt;
  return static_cast<uint32_t>(index->value());
}

} // namespace spirnir
