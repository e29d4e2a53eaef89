// Undoes flags: an if whose way the if before it has decided becomes part of that one.
//
//   if (c) { A } else { B }   f = phi(true, false)   if (f) { C } else { D }
//     =>  if (c) { A C } else { B D }
//
// The same goes for two ifs on one condition. Where only one branch decides, and for an empty
// branch of the second if, the second moves into the other branch, to meet the if that set its
// flag. No code is copied, and the invocations that run C together are the same as before.
//
// Then each if takes its plain form: with no `not` on its condition, and with nothing in the branch
// beside one that leaves, as loop tests have it.
#include "analysis/Mobility.h"
#include "ir/Evaluate.h"
#include "passes/optimize/flow/FlowPasses.h"
#include "passes/optimize/flow/LoopExits.h"
#include "simplify/ValueTable.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <algorithm>

namespace spirnir {
namespace {

/// What one merge looks at: the instructions between the ifs, their uses, the ops that lead from a
/// flag to the condition, and the blocks of a loop that such a value leaves.
constexpr unsigned kMaxBetween = 48, kMaxUses = 256, kMaxFlagDepth = 3, kMaxLoopBlocks = 256;

class IfMerger {
public:
  explicit IfMerger(FlowEditor &editor)
      : editor_(editor), controls_(FloatControls::of(editor.function().shader())), exits_(editor),
        work_(editor.scratch()) {}

  /// Goes backwards, so that of two blocks the earlier, smaller one moves.
  bool run() {
    uint32_t deepest = 0;
    for (auto [node, depth] : editor_.constructs()) {
      deepest = std::max(deepest, depth + 1);
      if (auto *branch = dyn_cast<If>(node))
        work_.push(branch);
    }
    if (deepest > editor_.maxDepth())
      return false;
    spareDepth_ = editor_.maxDepth() - deepest;
    while (!work_.empty())
      if (If *second = work_.pop(); !isRemoved(*second))
        if (auto *first = dyn_cast<If>(second->before()->prev()); first && bothGoOn(*first))
          visit(*first, *second);
    return progress_;
  }

private:
  /// Where a value from between the ifs is used, as seen from the second.
  enum class Place : uint8_t { Between, Then, Else, Later, Elsewhere };

  bool bothGoOn(const If &branch) const {
    return editor_.goesOn(branch.thenList()) && editor_.goesOn(branch.elseList());
  }

  void visit(If &first, If &second) {
    if (isa<LoadConstInstr>(first.condition()) || isa<LoadConstInstr>(second.condition()))
      return;
    auto decide = [&](bool side) { return valueAfter(first, side, second.condition(), 0); };
    const std::optional<uint64_t> viaThen = decide(true), viaElse = decide(false);
    if ((!viaThen && !viaElse) || endsContinueConstruct(second))
      return;
    if (!viaThen || !viaElse)
      return sinkIntoUndecided(first, second, !viaThen, viaThen ? *viaThen : *viaElse);

    Instr *flag = second.condition();
    second.conditionUse().set(viaThen == viaElse ? editor_.boolean(*viaThen) : first.condition());
    progress_ |= flag != second.condition();
    if (viaThen == viaElse)
      return;
    if (!*viaThen)
      swapBranches(second);
    if (clearBetween(first, second))
      merge(first, second);
  }

  /// What a scalar is after one branch of the if, where that settles it.
  std::optional<uint64_t> valueAfter(const If &branch, bool side, AluSrc scalar,
                                     unsigned depth) const {
    const Instr *value = scalar.value;
    if (const auto *phi = dyn_cast<PhiInstr>(value); phi && phi->block() == branch.after())
      value = phi->incoming(branchOf(branch, side).lastBlock());
    if (const auto *constant = dyn_cast<LoadConstInstr>(value))
      return constant->value(scalar.swizzle[0]);
    const auto *alu = dyn_cast<AluInstr>(value);
    // Merging brings together the ifs of two branches, each with its own copy of one test.
    if (value == branch.condition() || (alu && sameValue(alu, branch.condition())))
      return side;
    if (!alu || alu->numComponents() > 1 || depth == kMaxFlagDepth)
      return std::nullopt;
    Components sources[4] = {};
    for (unsigned i = 0; i < alu->numSrcs(); ++i) {
      std::optional<uint64_t> source = alu->srcComponents(i) == 1
                                           ? valueAfter(branch, side, AluSrc::of(alu, i), depth + 1)
                                           : std::nullopt;
      if (!source)
        return std::nullopt;
      sources[i][0] = *source;
    }
    return evaluate(alu->op(), sharedBitSize(*alu), 1, {sources, alu->numSrcs()}, controls_)[0];
  }

  /// The first if's other branch sends control to `taken` in the second.
  void sinkIntoUndecided(If &first, If &second, bool undecided, bool taken) {
    const auto *flag = dyn_cast<PhiInstr>(second.condition());
    Block *end = branchOf(first, undecided).lastBlock();
    const auto *inner = flag ? dyn_cast<PhiInstr>(flag->incoming(end)) : nullptr;
    if (!inner || inner->block() != end || !dyn_cast<If>(end->prev()) || spareDepth_ == 0 ||
        !isEmptyBranch(branchOf(second, taken)) || !clearBetween(first, second))
      return;
    --spareDepth_;

    If *outer = editor_.createIf(first.condition(), first.wordOffset());
    Block *after = second.after(), *innerAfter = editor_.function().createBlock();
    second.list()->insertBefore(&second, outer);
    second.list()->remove(&second);
    branchOf(*outer, undecided).append(&second);
    branchOf(*outer, undecided).append(innerAfter);
    for (PhiInstr *phi : phisOf(after)) {
      Instr *skipped = editor_.incoming(*phi, branchOf(second, taken).lastBlock());
      Instr *joined =
          editor_.join(outer, undecided ? phi : skipped, undecided ? skipped : phi, phi);
      for (Use *use : phi->uses())
        if (use->user() != joined)
          use->set(joined);
      phi->moveTo(innerAfter);
    }
    merge(first, *outer);
  }

  Place placeOf(const Use &use, const If &second) const {
    const CfNode *node = blockOfUse(use);
    if (node == second.before())
      return use.isCondition() ? Place::Then : Place::Between;
    for (; node; node = node->parent()) {
      if (node->parent() == &second)
        return node->list() == &second.thenList() ? Place::Then : Place::Else;
      if (node->list() == second.list())
        return Place::Later;
    }
    return Place::Elsewhere;
  }

  /// Leaves only phis between the ifs, all of whose uses are in or after the second. What else
  /// stands there moves before the first if, or after the second. False if some of it cannot.
  bool clearBetween(If &first, If &second) {
    Block *between = first.after();
    unsigned count = 0, uses = 0;
    for (Instr *instr : between->instrs().reversed()) {
      if (++count > kMaxBetween)
        return false;
      if (!instr->hasUses() && isa<AluInstr>(instr)) {
        instr->erase();
        progress_ = true;
      }
    }

    llvm::SmallPtrSet<const Instr *, 32> rising;
    llvm::SmallVector<Instr *, 8> leaving;
    auto isAbove = [&](const Use &use) {
      return use.value()->block() != between || rising.contains(use.value());
    };
    for (Instr *instr : between->instrs()) {
      const bool isPhi = isa<PhiInstr>(instr);
      if (!isPhi && !isTimeless(*instr, editor_.stage()))
        return false;
      if (!isPhi && canSpeculate(*instr, editor_.stage()) &&
          std::ranges::all_of(instr->srcs(), isAbove)) {
        rising.insert(instr);
        continue;
      }
      bool leaves = false;
      for (const Use *use : instr->uses()) {
        const Place place = placeOf(*use, second);
        if (++uses > kMaxUses || (!isPhi && place != Place::Between && place != Place::Later))
          return false;
        leaves |= place == Place::Elsewhere;
      }
      if (leaves)
        leaving.push_back(instr);
    }
    if (!closeLoopOver(leaving, second))
      return false;

    Instr *front = second.after()->firstNonPhi();
    const bool sinks = editor_.goesOn(second.thenList()) || editor_.goesOn(second.elseList());
    for (Instr *instr : between->instrs()) {
      if (rising.contains(instr)) {
        markSpeculated(*instr);
        instr->moveTo(first.before());
      } else if (!isa<PhiInstr>(instr)) {
        sinks ? instr->moveTo(second.after(), front) : instr->erase();
      }
    }
    return true;
  }

  /// A break in the second if may take a phi out of the loop. Its value must then be named there.
  bool closeLoopOver(std::span<Instr *const> values, const If &second) {
    if (values.empty())
      return true;
    const Loop *loop = loopAround(&second);
    if (!loop || !exits_.scan(*loop, kMaxLoopBlocks))
      return false;
    auto isAtHand = [&](const Block *block) {
      return exits_.position(block) > exits_.position(second.before()) &&
             exits_.position(block) <= exits_.position(second.list()->lastBlock());
    };
    for (const Instr *value : values)
      for (const Use *use : value->uses())
        if (const Block *block = blockOfUse(*use);
            exits_.position(block) != kNone && block != second.before() && !isAtHand(block))
          return false;
    if (!std::ranges::all_of(exits_.breaks(), isAtHand))
      return false;
    for (Instr *value : values)
      exits_.close(*value);
    return true;
  }

  /// Both have one condition, and only phis stand between them.
  void merge(If &first, If &second) {
    Block *before = first.before(), *between = first.after();
    for (PhiInstr *phi : phisOf(between)) {
      Instr *values[2];
      for (bool side : {false, true})
        values[side] = editor_.incoming(*phi, branchOf(first, side).lastBlock());
      for (Use *use : phi->uses())
        if (Place place = placeOf(*use, second); place == Place::Then || place == Place::Else)
          use->set(values[place == Place::Then]);
      if (phi->hasUses())
        phi->replaceAllUsesWith(editor_.join(&second, values[true], values[false], phi));
      phi->erase();
    }

    work_.push(&second);
    for (bool side : {false, true}) {
      CfList &from = branchOf(first, side), &to = branchOf(second, side);
      Block *head = from.lastBlock(), *tail = to.firstBlock();
      moveNodes(from.firstBlock(), to, tail);
      mergeBlocks(head, tail);
      if (auto *seam = dyn_cast<If>(tail->next()))
        work_.push(seam);
    }
    if (second.hint() == Hint::None || first.hint() == Hint::Never)
      second.setHint(first.hint());
    removeConstruct(&first);
    mergeBlocks(before, between);
    progress_ = true;
  }

  FlowEditor &editor_;
  FloatControls controls_;
  LoopExits exits_;
  ArenaVector<If *> work_;
  uint32_t spareDepth_ = 0;
  bool progress_ = false;
};

bool dropNegation(If &branch) {
  const auto *negation = dyn_cast<AluInstr>(branch.condition());
  if (!negation || negation->op() != AluOp::inot || negation->src(0)->numComponents() > 1)
    return false;
  branch.conditionUse().set(negation->src(0));
  swapBranches(branch);
  return true;
}

/// `phi(true, false)` is the condition.
bool replaceFlags(FlowEditor &editor, const If &branch) {
  auto constantFrom = [&](const PhiInstr *phi, bool side) {
    const auto *value = dyn_cast<LoadConstInstr>(phi->incoming(branchOf(branch, side).lastBlock()));
    return value && value->value() == side;
  };
  bool progress = false;
  for (PhiInstr *phi : phisOf(branch.after()))
    if (phi->bitSize() == 1 && phi->numComponents() == 1 && editor.goesOn(branch.thenList()) &&
        editor.goesOn(branch.elseList()) && constantFrom(phi, true) && constantFrom(phi, false)) {
      replaceInstr(phi, branch.condition());
      progress = true;
    }
  return progress;
}

/// `if (c) { A } else { jump }` becomes `if (c) { } else { jump } A`.
bool unnest(FlowEditor &editor, If &branch) {
  const bool side = editor.goesOn(branch.thenList());
  CfList &open = branchOf(branch, side);
  if (!editor.goesOn(open) || !branchOf(branch, !side).lastBlock()->jump() || isEmptyBranch(open))
    return false;
  editor.dissolvePhisAfter(&branch, open);
  Block *last = open.lastBlock(), *after = branch.after();
  moveNodes(open.firstBlock(), *branch.list(), after);
  mergeBlocks(last, after);
  open.append(editor.function().createBlock());
  return true;
}

} // namespace

bool mergeIfs(Shader &shader) {
  return FlowEditor::run(shader, [](FlowEditor &editor) {
    auto forEachIf = [&](auto edit) {
      bool progress = false;
      for (FlowEditor::Nested at : editor.constructs())
        if (auto *branch = dyn_cast<If>(at.node); branch && !isRemoved(*branch))
          progress |= edit(*branch);
      return progress;
    };
    bool progress = forEachIf(dropNegation);
    progress |= IfMerger(editor).run();
    progress |= forEachIf([&](If &branch) {
      const bool replaced = replaceFlags(editor, branch);
      return unnest(editor, branch) || replaced;
    });
    return progress;
  });
}

} // namespace spirnir
