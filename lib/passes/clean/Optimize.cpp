// All the clean-up passes at once. A forward walk meets each instruction after its sources, so
// copies, constants, constant conditions, trivial phis and common subexpressions feed one another
// with no need to repeat. A backward walk then removes what is dead. `simplify` and `lower_alu` are
// the same walks, with the simplifier in charge of the ALU ops.
//
// Three things can uncover more: a loop's phi that proves trivial only at the loop's end, blocks
// that pruning joins, and a variable whose last dynamic index or escape went away. Only then is
// there another round, and only a few, to keep the time linear.
#include "edit/Edit.h"
#include "passes/clean/CleanPasses.h"
#include "passes/clean/Simplify.h"
#include "passes/clean/StuckLocals.h"
#include "simplify/DriverOpRules.h"
#include "simplify/Fold.h"
#include "simplify/Simplifier.h"

#include <algorithm>

namespace spirnir {
namespace {

constexpr unsigned kMaxRounds = 8;

enum class Rules : uint8_t { None, Simplify, Lower };

class ForwardWalk {
public:
  ForwardWalk(Function &function, FloatControls controls, StuckLocals &stuck, Arena &scratch)
      : function_(function), controls_(controls), stuck_(stuck), scratch_(scratch),
        builder_(function), cfg_(function, scratch), dominance_(cfg_, scratch),
        dead_(function, cfg_, scratch), values_(function, dominance_, scratch) {}

  /// Returns whether an instruction changed.
  template <bool ByRules = false> bool simplifyInstrs() {
    for (Block *block : cfg_.blocks()) {
      if (dead_.judge(block))
        continue;
      values_.enterBlock();
      if (ByRules)
        assumeConditionOf(block);
      for (Instr *instr : block->instrs()) {
        if (ByRules && isa<AluInstr>(instr)) {
          changed_ |= simplifier_->visit(*cast<AluInstr>(instr));
        } else if (Instr *better = simplify<ByRules>(instr); better != instr) {
          if (better)
            replaceInstr(instr, better);
          else
            instr->erase();
          changed_ = true;
        }
      }
    }
    return changed_;
  }

  bool simplifyByRules(Rules rules, const Target *target) {
    Simplifier simplifier(function_, target, scratch_);
    simplifier.startWalk(values_, dominance_);
    if (rules == Rules::Lower)
      simplifier.lowerToTarget();
    simplifier_ = &simplifier;
    takesHints_ = mayHaveHints(function_.shader());
    simplifyInstrs<true>();
    simplifier_ = nullptr;
    return changed_;
  }

  /// These two return whether they changed anything, and come in this order.
  bool removePhis() { return keptPhis_ && removeTrivialPhis(function_, cfg_, dead_, scratch_); }
  bool prune() {
    return cfg_.blocks().size() > 1 && pruneControlFlow(function_, cfg_, dead_, scratch_);
  }

private:
  /// A condition is known in each branch, and after an if whose other branch leaves.
  void assumeConditionOf(const Block *block) {
    const Block *from = block;
    if (dyn_cast<If>(block->prev()) && cfg_.predecessors(block).size() == 1)
      from = cfg_.predecessors(block)[0];
    else if (block->prev())
      return;
    if (const auto *branch = dyn_cast<If>(from->parent()))
      simplifier_->facts().assume(branch->condition(), from->list() == &branch->thenList(), block);
  }

  /// Gives what stands for the instruction, or null if nothing uses it any more.
  template <bool ByRules> Instr *simplify(Instr *instr) {
    switch (instr->kind()) {
    case InstrKind::Alu: return simplifyAlu(*cast<AluInstr>(instr));
    case InstrKind::Deref: return simplifyDeref(*cast<DerefInstr>(instr));
    case InstrKind::Intrinsic:
      if (takesHints_)
        if (Instr *value = takeHint(*cast<IntrinsicInstr>(instr)))
          return value;
      if (has(instr, IntrinsicTrait::Declared))
        if (Instr *folded = simplifyDriverOp(builder_, *cast<IntrinsicInstr>(instr)))
          return values_.number(hoist(folded));
      return values_.number(cast<IntrinsicInstr>(instr));
    case InstrKind::LoadConst: return values_.number(cast<LoadConstInstr>(hoist(instr)));
    case InstrKind::Undef: return values_.number(hoist(instr));
    case InstrKind::Phi:
      if (Instr *value = onlyValue(*cast<PhiInstr>(instr), dead_))
        return value;
      if (Instr *value = ByRules ? onlyDefinedValue(*cast<PhiInstr>(instr)) : nullptr)
        return value;
      keptPhis_ = true;
      return instr;
    default: return values_.number(instr);
    }
  }

  /// Gives the value that an `expect` stands for. A branch that seldom runs is worth skipping, so
  /// an if on that value is not flattened.
  Instr *takeHint(const IntrinsicInstr &hint) {
    if (hint.op() == Intrinsic::assume)
      simplifier_->facts().assume(hint.src(0), true, hint.block());
    if (hint.op() != Intrinsic::expect)
      return nullptr;
    for (const Use *use : hint.uses())
      if (If *branch = use->userIf(); branch && branch->hint() == Hint::None)
        branch->setHint(Hint::Never);
    return hint.src(0);
  }

  /// An undefined source may be taken to be the value of the others, if that is at hand.
  Instr *onlyDefinedValue(const PhiInstr &phi) const {
    Instr *only = nullptr;
    for (const Use &use : phi.srcs()) {
      Instr *value = use.value();
      if (value == only || value == &phi || isa<UndefInstr>(value))
        continue;
      if (std::exchange(only, value))
        return nullptr;
    }
    bool isAtHand =
        only && only->block() != phi.block() && dominance_.dominates(only->block(), phi.block());
    return isAtHand ? only : nullptr;
  }

  Instr *simplifyDeref(DerefInstr &deref) {
    if (deref.numSrcs() == 0)
      hoist(&deref);
    else if (isRedundantCast(deref))
      return deref.src(0);
    Instr *first = values_.number(&deref);
    if (first == &deref && deref.mode() == Mode::FunctionTemp)
      stuck_.note(deref);
    return first;
  }

  Instr *simplifyAlu(AluInstr &alu) {
    changed_ |= forwardSources(alu);
    if (isCopy(&alu)) {
      // The commonest: a component for one op, which will read past it.
      if (Use *use = alu.firstUse(); alu.numComponents() == 1 && use && !use->next())
        if (const auto *user = dyn_cast<AluInstr>(use->user())) {
          forwardSource(*user, *use);
          return nullptr;
        }
      if (Instr *original = copiedValue(alu))
        return original;
    }
    return mayFold(alu) ? foldAndNumber(alu) : values_.number(&alu);
  }

  Instr *foldAndNumber(AluInstr &alu) {
    uint32_t firstNew = function_.numInstrIndices();
    Instr *folded = fold(builder_, alu, controls_);
    if (!folded)
      return values_.number(&alu);
    if (folded->index() < firstNew)
      return folded;
    return values_.number(isa<LoadConstInstr>(folded) ? hoist(folded) : folded);
  }

  /// What has no sources goes to the start block, where one of a kind serves the whole function.
  Instr *hoist(Instr *instr) {
    if (Block *start = function_.startBlock(); instr->block() != start) {
      instr->moveTo(start);
      changed_ = true;
    }
    return instr;
  }

  Function &function_;
  FloatControls controls_;
  StuckLocals &stuck_;
  Arena &scratch_;
  Builder builder_;
  Cfg cfg_;
  Dominance dominance_;
  DeadBlocks dead_;
  ValueTable values_;
  Simplifier *simplifier_ = nullptr;
  bool takesHints_ = false;
  bool changed_ = false;
  bool keptPhis_ = false;
};

bool mayPromoteLocals(const Shader &shader, const StuckLocals &stuck) {
  return std::ranges::any_of(
      shader.functions(), [&](const Function *function) { return !stuck.includesAll(*function); });
}

bool walkInRounds(Shader &shader, Rules rules, const Target *target) {
  FloatControls controls = FloatControls::of(shader);
  bool progress = false;
  for (unsigned round = 1;; ++round) {
    bool uncovered = false;
    Scratch<1024> roundScratch(shader.limits().memoryBytes);
    StuckLocals stuck(shader, roundScratch);
    for (Function *function : shader.functions()) {
      Scratch<32768> scratch(shader.limits().memoryBytes);
      ForwardWalk walk(*function, controls, stuck, scratch);
      progress |=
          rules == Rules::None ? walk.simplifyInstrs() : walk.simplifyByRules(rules, target);
      uncovered |= walk.removePhis();
      // Joined blocks only let loads merge, which `performance` has a pass for.
      (rules == Rules::None ? uncovered : progress) |= walk.prune();
    }
    progress |= removeDeadCodeAndLocals(shader);
    if (std::ranges::any_of(shader.variables(), isTemporary)) {
      progress |= removeDeadVariables(shader);
      progress |= round < kMaxRounds && lowerGlobalVarsToLocal(shader);
    }
    if (round < kMaxRounds && mayPromoteLocals(shader, stuck))
      uncovered |= lowerVarsToSsa(shader);
    progress |= uncovered;
    if (!uncovered || round == kMaxRounds)
      return progress;
  }
}

} // namespace

bool optimize(Shader &shader) { return walkInRounds(shader, Rules::None, nullptr); }

bool simplify(Shader &shader, const Target *target) {
  return walkInRounds(shader, Rules::Simplify, target);
}

bool mayGainByRules(const Shader &shader) {
  const Function *entry = shader.entryPoint();
  if (entry->next() || entry->startBlock()->next() || mayHaveHints(shader))
    return true;
  for (const Instr *instr = entry->startBlock()->instrs().front(); instr; instr = instr->next())
    if (const auto *alu = dyn_cast<AluInstr>(instr); alu && Simplifier::mayRewrite(*alu))
      return true;
  return false;
}

bool simplifyAndDefine(Shader &shader, const Target &target) {
  return walkInRounds(shader, Rules::Lower, &target);
}

} // namespace spirnir
