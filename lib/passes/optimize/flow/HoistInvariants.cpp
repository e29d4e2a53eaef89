// Moves what is the same on every trip out of as many loops as it can leave, in one forward walk.
//
// Only code that stands in the loop itself moves, not that under an if. What can be speculated
// moves from anywhere there. What may fault, as a load from a uniform buffer, moves only from the
// header, which runs whenever the loop is entered.
#include "analysis/Cfg.h"
#include "analysis/Mobility.h"
#include "analysis/Tree.h"
#include "passes/clean/CleanPasses.h"
#include "passes/optimize/flow/FlowPasses.h"

#include <algorithm>

namespace spirnir {
namespace {

/// How many loops one instruction may leave.
constexpr unsigned kMaxLoopsLeft = 8;

class Hoister {
public:
  Hoister(const Function &function, Arena &scratch)
      : cfg_(function, scratch), stage_(function.shader().stage()) {}

  bool run() {
    bool progress = false;
    for (Block *block : cfg_.blocks()) {
      if (!dyn_cast<Loop>(block->parent()) || !cfg_.isReachable(block))
        continue;
      bool surelyRuns = block == cast<Loop>(block->parent())->header();
      for (Instr *instr : block->instrs()) {
        if (isTimeless(*instr, stage_))
          progress |= hoist(instr, surelyRuns);
        else
          surelyRuns &= !isa<CallInstr>(instr) && !has(instr, IntrinsicTrait::Discards);
      }
    }
    return progress;
  }

private:
  bool hoist(Instr *instr, bool surelyRuns) {
    uint32_t latestSource = 0;
    for (const Use &use : instr->srcs())
      latestSource = std::max(latestSource, cfg_.position(use.value()->block()));
    Block *place = instr->block();
    if (latestSource == cfg_.position(place))
      return false;
    const unsigned reach = canSpeculate(*instr, stage_) ? kMaxLoopsLeft : surelyRuns;
    unsigned left = 0;
    for (; left < reach; ++left) {
      const auto *loop = dyn_cast<Loop>(place->parent());
      if (!loop || latestSource >= cfg_.position(loop->header()))
        break;
      place = loop->before();
    }
    if (left > static_cast<unsigned>(surelyRuns))
      markSpeculated(*instr);
    if (left > 0)
      instr->moveTo(place);
    return left > 0;
  }

  Cfg cfg_;
  Stage stage_;
};

} // namespace

bool hoistInvariants(Shader &shader) {
  return runOnFunctions(shader, [&](Function &function) {
    if (!hasLoop(function))
      return false;
    Scratch<> scratch(shader.limits().memoryBytes);
    return Hoister(function, scratch).run();
  });
}

} // namespace spirnir
