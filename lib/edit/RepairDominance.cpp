// A value has one definition, so its phis can only stand in the iterated dominance frontier of that
// block. Each is made when a use first needs it.
#include "edit/RepairDominance.h"
#include "spirnir/Builder.h"

#include <algorithm>
#include <utility>

namespace spirnir {
namespace {

class DominanceRepair {
public:
  DominanceRepair(Function &function, Arena &scratch)
      : builder_(function), cfg_(function, scratch), dominance_(cfg_, scratch),
        lastValueJoinedAt_(scratch.filled<Instr *>(cfg_.blocks().size())), joins_(scratch),
        unfilled_(scratch), stray_(scratch) {}

  /// Goes backwards, so that the operands of a rebuilt deref are repaired after it.
  bool run() {
    bool changed = false;
    for (size_t i = cfg_.blocks().size() - 1; i > 0; --i)
      for (Instr *instr : cfg_.blocks()[i]->instrs().reversed())
        changed |= repair(instr);
    return changed;
  }

private:
  struct Join {
    Block *block;
    PhiInstr *phi;
  };

  bool repair(Instr *value) {
    stray_.clear();
    for (Use *use : value->uses())
      if (!dominance_.dominates(value->block(), blockOfUse(*use)))
        stray_.push(use);
    if (stray_.empty())
      return false;

    builder_.setWordOffset(value->wordOffset());
    if (auto *deref = dyn_cast<DerefInstr>(value)) {
      for (Use *use : stray_)
        rebuildAt(*use, deref);
      return true;
    }
    findJoins(value);
    undef_ = nullptr;
    for (Use *use : stray_)
      use->set(valueIn(blockOfUse(*use), value));
    while (!unfilled_.empty()) {
      PhiInstr *phi = unfilled_.pop();
      unsigned position = 0;
      for (Block *predecessor : cfg_.predecessors(phi->block()))
        phi->setIncoming(position++, predecessor, valueIn(predecessor, value));
    }
    return true;
  }

  void rebuildAt(Use &use, const DerefInstr *deref) {
    Instr *user = use.user();
    builder_.setCursor(isa<PhiInstr>(user) ? Cursor::atEnd(lastOpenBlock(blockOfUse(use)))
                                           : Cursor::before(user));
    use.set(builder_.derefLike(deref, deref->numSrcs() > 0 ? deref->src(0) : nullptr,
                               deref->numSrcs() > 1 ? deref->src(1) : nullptr));
  }

  /// The blocks of a continue construct's final break must stay empty, so what they need goes
  /// before its if.
  Block *lastOpenBlock(Block *block) const {
    Loop *loop = cfg_.loop(block);
    if (!loop || !loop->hasContinueConstruct())
      return block;
    Block *last = loop->continueList().lastBlock();
    auto *exit = dyn_cast<If>(last->prev());
    if (!exit || (block != last && block->parent() != exit))
      return block;
    bool breaks = exit->thenList().lastBlock()->jump() || exit->elseList().lastBlock()->jump();
    return breaks ? exit->before() : block;
  }

  /// Leaves them in reverse program order: the first that dominates a block is the nearest.
  void findJoins(Instr *value) {
    joins_.clear();
    if (!cfg_.isReachable(value->block()))
      return;
    Block *from = value->block();
    for (size_t next = 0;; from = joins_[next++].block) {
      for (const auto *entry = dominance_.frontier(from); entry; entry = entry->next)
        if (std::exchange(lastValueJoinedAt_[cfg_.position(entry->block)], value) != value)
          joins_.push({entry->block, nullptr});
      if (next == joins_.size())
        break;
    }
    std::ranges::sort(joins_, std::greater(),
                      [&](const Join &join) { return cfg_.position(join.block); });
  }

  /// What stands for the value at the end of a block.
  Instr *valueIn(Block *block, Instr *value) {
    if (!cfg_.isReachable(block))
      return undefLike(value);
    if (dominance_.dominates(value->block(), block))
      return value;
    // A join at or before the definition is a loop header: no use wants an earlier trip's value.
    uint32_t defined = cfg_.position(value->block());
    auto join = std::ranges::lower_bound(joins_, cfg_.position(block), std::greater(),
                                         [&](const Join &at) { return cfg_.position(at.block); });
    for (; join != joins_.end() && cfg_.position(join->block) > defined; ++join) {
      if (!dominance_.dominates(join->block, block))
        continue;
      if (!join->phi) {
        builder_.setCursor(Cursor::atStart(join->block));
        join->phi = unfilled_.push(builder_.phi(cfg_.predecessors(join->block).size(),
                                                value->bitSize(), value->numComponents()));
        join->phi->setFlags(value->flags() & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision));
      }
      return join->phi;
    }
    return undefLike(value);
  }

  Instr *undefLike(const Instr *value) {
    if (!undef_) {
      builder_.setCursor(Cursor::atStart(cfg_.blocks()[0]));
      undef_ = builder_.undef(value->bitSize(), value->numComponents());
    }
    return undef_;
  }

  Builder builder_;
  Cfg cfg_;
  Dominance dominance_;
  std::span<Instr *> lastValueJoinedAt_;
  ArenaVector<Join> joins_;
  ArenaVector<PhiInstr *> unfilled_;
  ArenaVector<Use *> stray_;
  Instr *undef_ = nullptr;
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
