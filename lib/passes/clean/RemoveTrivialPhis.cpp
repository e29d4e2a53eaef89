// A phi that can have only one value is that value. Removing it may leave one value to the phis
// that use it, so those are looked at again.
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"

#include <utility>

namespace spirnir {

Instr *onlyValue(const PhiInstr &phi, const DeadBlocks &dead) {
  Instr *only = nullptr;
  for (unsigned i = 0; i < phi.numSrcs(); ++i) {
    Instr *value = phi.src(i);
    if (value == only || value == &phi || dead.contains(phi.predecessor(i)))
      continue;
    if (only)
      return nullptr;
    only = value;
  }
  return only;
}

bool removeTrivialPhis(const Function &function, const Cfg &cfg, const DeadBlocks &dead,
                       Arena &scratch) {
  ArenaVector<PhiInstr *> queue(scratch);
  for (const Block *block : cfg.blocks())
    if (!dead.contains(block))
      for (auto *phi = dyn_cast<PhiInstr>(block->instrs().front()); phi;
           phi = dyn_cast<PhiInstr>(phi->next()))
        queue.push(phi);
  if (queue.empty())
    return false;

  bool progress = false;
  std::span<bool> wasKept = scratch.filled<bool>(function.numInstrIndices());
  for (size_t i = 0; i < queue.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
    PhiInstr *phi = queue[i];
    Instr *value = onlyValue(*phi, dead);
    if (!value) {
      wasKept[phi->index()] = true;
      continue;
    }
    for (const Use *use : phi->uses())
      if (auto *user = dyn_cast<PhiInstr>(use->user());
          user && std::exchange(wasKept[user->index()], false))
        queue.push(user);
    replaceInstr(phi, value);
    progress = true;
  }
  return progress;
}

bool removeTrivialPhis(Shader &shader) {
  return runOnFunctions(shader, [&](Function &function) {
    Scratch<> scratch(shader.limits().memoryBytes);
    Cfg cfg(function, scratch);
    DeadBlocks dead(function, cfg, scratch);
    for (const Block *block : cfg.blocks())
      if (!cfg.isReachable(block))
        dead.add(block);
    return removeTrivialPhis(function, cfg, dead, scratch);
  });
}

} // namespace spirnir
