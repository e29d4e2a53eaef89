#include "interpret/Workgroup.h"

#include "interpret/Observer.h"

#include "llvm/ADT/SmallVector.h"

namespace spirnir::interpret {

Workgroup::Workgroup(Machine &machine) : machine_(machine) {
  const uint32_t numWaves = llvm::divideCeil(machine.grid.invocations, machine.waveSize);
  machine.budget.allocate(numWaves, sizeof(Wave));
  waves_.reserve(numWaves);
  for (uint32_t i = 0; i < numWaves; ++i)
    waves_.emplace_back(machine, i * machine.waveSize);
  for (const Variable *variable : machine.shader.variables())
    if (variable->initializer())
      initialized_.push_back(variable);
  if (machine.observer)
    machine.observer->startRun();
}

void Workgroup::start(LaneMask lanes) {
  machine_.site = {.workgroup = machine_.grid.group};
  machine_.memory.startWorkgroup();
  if (machine_.observer)
    machine_.observer->startWorkgroup(machine_);
  for (Wave &wave : waves_)
    wave.reset(lanes);
  for (const Variable *variable : initialized_) {
    const Region::Kind kind = machine_.memory.regionOf(machine_.addressOf(*variable)).kind;
    if (kind != Region::Kind::Shared && kind != Region::Kind::Static)
      for (Wave &wave : waves_)
        wave.initialize(*variable, wave.active());
    else if (kind == Region::Kind::Shared || !hasStarted_)
      firstWave().initialize(*variable, laneBit(0));
  }
  hasStarted_ = true;
}

// A barrier opens when every wave that has not ended waits at one.
void Workgroup::finish() {
  llvm::SmallVector<Wave *> ready, yielded, waiting;
  for (Wave &wave : waves_)
    ready.push_back(&wave);
  while (!ready.empty()) {
    for (Wave *wave : ready)
      if (Pause pause = wave->resume(); pause != Pause::Ended)
        (pause == Pause::Barrier ? waiting : yielded).push_back(wave);
    if (machine_.observer && yielded.empty() && !waiting.empty())
      machine_.observer->barrierOpens(machine_);
    ready.clear();
    std::swap(ready, yielded.empty() ? waiting : yielded);
  }
}

namespace {

void runWorkgroups(Machine &machine) {
  Grid &grid = machine.grid;
  if (std::ranges::count(grid.groups, 0U) == 0) {
    Workgroup workgroup(machine);
    auto &[x, y, z] = grid.group;
    for (z = 0; z < grid.groups[2]; ++z)
      for (y = 0; y < grid.groups[1]; ++y)
        for (x = 0; x < grid.groups[0]; ++x) {
          workgroup.start(lanesBelow(machine.waveSize));
          workgroup.finish();
        }
  }
  machine.ports.finish();
}

} // namespace

bool run(const Shader &shader, Job &job, Outcome &outcome, Diagnostics &diagnostics) {
  outcome = {};
  if (guarded(diagnostics, [&] {
        Machine machine(shader, job, outcome);
        runWorkgroups(machine);
      }))
    return true;
  if (const Instr *instr = outcome.stoppedAt.instr)
    diagnostics.back().byteOffset = size_t{instr->wordOffset()} * sizeof(uint32_t);
  return false;
}

} // namespace spirnir::interpret
