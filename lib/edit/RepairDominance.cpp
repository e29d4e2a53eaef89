#include "edit/RepairDominance.h"
#include "edit/Edit.h"
#include "edit/SsaBuilder.h"

namespace spirnir {
namespace {

class DominanceRepair {
public:
  DominanceRepair(Function &function, Arena &scratch)
      : builder_(function), scratch_(scratch), ssa_(function, scratch),
        dominance_(ssa_.dominance()), stray_(scratch) {}

  /// Goes backwards, so that the operands of a rebuilt deref are repaired after it.
  bool run() {
    bool changed = false;
    std::span<Block *const> blocks = ssa_.cfg().blocks();
    for (size_t i = blocks.size() - 1; i > 0; --i)
      for (Instr *instr : blocks[i]->instrs().reversed())
        changed |= repair(instr);
    ssa_.finish();
    return changed;
  }

private:
  bool repair(Instr *value) {
    stray_.clear();
    for (Use *use : value->uses())
      if (!dominance_.dominates(value->block(), blockOfUse(*use)))
        stray_.push(use);
    if (stray_.empty())
      return false;

    if (auto *deref = dyn_cast<DerefInstr>(value)) {
      for (Use *use : stray_)
        rebuildAt(*use, deref);
      return true;
    }
    auto &slot = *scratch_.make<SsaBuilder::Slot>();
    slot.resemble(value);
    slot.outlivesTrip = false;
    ssa_.define(slot, value->block(), value);
    for (Use *use : stray_)
      use->set(ssa_.valueAtEnd(slot, blockOfUse(*use)));
    return true;
  }

  void rebuildAt(Use &use, const DerefInstr *deref) {
    Instr *user = use.user();
    builder_.setWordOffset(deref->wordOffset());
    builder_.setCursor(isa<PhiInstr>(user) ? beforeLeaving(blockOfUse(use)) : Cursor::before(user));
    use.set(builder_.derefLike(deref, deref->numSrcs() > 0 ? deref->src(0) : nullptr,
                               deref->numSrcs() > 1 ? deref->src(1) : nullptr));
  }

  Builder builder_;
  Arena &scratch_;
  SsaBuilder ssa_;
  const Dominance &dominance_;
  ArenaVector<Use *> stray_;
};

} // namespace

const Use *findUndominatedUse(const Function &function, Arena &scratch) {
  Cfg cfg(function, scratch);
  Dominance dominance(cfg, scratch);
  for (const Block *block : cfg.blocks().subspan(1))
    for (const Instr *value : block->instrs())
      for (const Use *use : value->uses())
        if (!dominance.dominates(block, blockOfUse(*use)))
          return use;
  return nullptr;
}

bool repairDominance(Function &function, Arena &scratch) {
  return DominanceRepair(function, scratch).run();
}

} // namespace spirnir
