// A private variable that only the entry point uses becomes its local. The entry point runs once,
// so the variable's life and its initializer mean the same there.
#include "passes/clean/CleanPasses.h"
#include "support/Scratch.h"

#include <algorithm>

namespace spirnir {
namespace {

bool isPrivate(const Variable *variable) { return variable->mode() == Mode::ShaderTemp; }

bool isStepFrom(const DerefInstr &deref) {
  return deref.derefKind() != DerefKind::Var && deref.derefKind() != DerefKind::Cast;
}

/// Whether it takes the pointer to where something other than a deref repeats its mode: a cast, a
/// parameter or a pointer type.
bool passesOnPointer(const Use &use) {
  if (const auto *step = dyn_cast<DerefInstr>(use.user()))
    return !isStepFrom(*step) || use.position() != 0;
  const auto *intrinsic = dyn_cast<IntrinsicInstr>(use.user());
  return !intrinsic || info(intrinsic->op()).srcs[use.position()].kind != Operand::Kind::Deref;
}

struct PrivateDeref {
  DerefInstr *deref;
  const Variable *variable;
};

void findPrivateDerefs(const Function &function, ArenaVector<PrivateDeref> &derefs,
                       std::span<bool> stays, Arena &scratch) {
  bool isEntry = &function == function.shader().entryPoint();
  auto roots = scratch.uninitialized<const Variable *>(function.numInstrIndices());
  for (const Block *block : function.blocks())
    for (Instr *instr = block->instrs().front(); instr; instr = instr->next()) {
      auto *deref = dyn_cast<DerefInstr>(instr);
      if (!deref || deref->mode() != Mode::ShaderTemp)
        continue;
      const Variable *root = deref->derefKind() == DerefKind::Var ? deref->variable() : nullptr;
      if (isStepFrom(*deref))
        root = roots[deref->src(0)->index()];
      roots[deref->index()] = root;
      if (!root)
        continue;
      derefs.push({deref, root});
      stays[root->index()] |= !isEntry;
      for (const Use *use : deref->uses())
        stays[root->index()] |= passesOnPointer(*use);
    }
}

} // namespace

bool lowerGlobalVarsToLocal(Shader &shader) {
  if (std::ranges::none_of(shader.variables(), isPrivate))
    return false;
  Scratch<> scratch(shader.limits().memoryBytes);
  std::span<bool> stays = scratch.filled<bool>(shader.numVariables());
  ArenaVector<PrivateDeref> derefs(scratch);
  for (const Function *function : shader.functions())
    findPrivateDerefs(*function, derefs, stays, scratch);

  bool progress = false;
  for (Variable *variable : shader.variables())
    if (isPrivate(variable) && !stays[variable->index()]) {
      shader.variables().remove(variable);
      shader.entryPoint()->locals().append(variable);
      variable->setMode(Mode::FunctionTemp);
      progress = true;
    }
  for (auto [deref, variable] : derefs)
    deref->setMode(variable->mode());
  return progress;
}

} // namespace spirnir
