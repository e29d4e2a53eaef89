#include "interpret/observe/Checker.h"

#include "ir/OpTraits.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace spirnir::interpret {

void IndexCheck::before(Wave &wave, const Instr &instr, bool /*computes*/) {
  if (wave.machine().shader.stage() == Stage::Kernel)
    return;
  const auto *access = dyn_cast<IntrinsicInstr>(&instr);
  for (const Use &use : access ? instr.srcs() : std::span<Use>()) {
    const auto *step = dyn_cast<DerefInstr>(use.value());
    if (!step || usesOf(access->op(), use.position()).empty() ||
        wave.machine().boundsArrays(step->mode()))
      continue;
    for (; (DerefKind::Array | DerefKind::Struct).has(step->derefKind()); step = step->parent()) {
      if (step->derefKind() == DerefKind::Struct)
        continue;
      const uint32_t length = step->parent()->type()->length();
      for (unsigned lane : Lanes{wave.active() & ~wave.helpers()}) {
        const int64_t index = llvm::SignExtend64(wave.scalar(step->arrayIndex(), lane),
                                                 step->arrayIndex()->bitSize());
        if (index < 0 || (length && index >= length))
          findings_.add(&instr, [&] {
            return Finding{concat("out of bounds inside a buffer: index ", index, " into ",
                                  length ? concat(length, " elements") : "a runtime array"),
                           wave.siteOf(lane)};
          });
      }
    }
  }
}

void BarrierCheck::startWorkgroup(Machine &machine) {
  first_ = elsewhere_ = {};
  arrived_.assign(machine.grid.invocations, false);
}

void BarrierCheck::before(Wave &wave, const Instr &instr, bool /*computes*/) {
  const auto *barrier = dyn_cast<IntrinsicInstr>(&instr);
  if (!barrier || barrier->attr<Scope>(Attr::ExecutionScope) < Scope::Workgroup)
    return;
  const Site site = wave.siteOf(Lanes{wave.active()}.first());
  if (!first_.instr) {
    first_ = site;
    callers_ = wave.callers();
  }
  if (first_.instr != &instr || callers_ != wave.callers())
    elsewhere_ = site;
  else
    for (unsigned lane : Lanes{wave.active()})
      arrived_[wave.invocation(lane)] = true;
}

void BarrierCheck::barrierOpens(Machine &machine) {
  if (const auto absent = std::find(arrived_.begin(), arrived_.end(), false);
      absent != arrived_.end() && first_.instr)
    findings_.add(first_.instr, [&] {
      return Finding{concat("only ", std::count(arrived_.begin(), arrived_.end(), true), " of ",
                            arrived_.size(), " invocations reach this barrier, and invocation ",
                            absent - arrived_.begin(), " is the first that does not"),
                     first_, "others wait here", elsewhere_};
    });
  startWorkgroup(machine);
}

} // namespace spirnir::interpret
