// Trades branches for a little arithmetic, inner ifs first:
//
//   if (a) { x } else { y }               =>  x y bcsel(a, x, y)
//   if (a) { x  if (b) { B } }            =>  x  if (a && b) { B }
//   if (a) { exit }  x  if (b) { exit }   =>  x  if (a || b) { exit }
//
// where x and y are cheap and can be speculated, and an exit is a jump or a discard. A store that
// ends both branches first becomes one store after the if.
#include "analysis/Mobility.h"
#include "passes/optimize/flow/FlowEditor.h"
#include "passes/optimize/flow/FlowPasses.h"
#include "simplify/Simplifier.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

/// What may be speculated to save one if, in scalar ops; and to save one that is marked Flatten.
constexpr unsigned kMaxCost = 16, kMaxMarkedCost = 256;
constexpr unsigned kSlowOpCost = 4;
/// Copies, constants and derefs cost nothing, but only so many for each unit of cost are looked at.
constexpr unsigned kInstrsPerCost = 4;
/// The sources of a phi that two jumps lead to, and the steps of a deref, that are searched.
constexpr unsigned kMaxSearched = 32;

/// What is left to spend on one if.
class Allowance {
public:
  Allowance(Hint hint, Stage stage)
      : stage_(stage), cost_(hint == Hint::Always ? kMaxMarkedCost : kMaxCost),
        instrs_(cost_ * kInstrsPerCost) {}

  /// Whether all of the block can be speculated, and is paid for.
  bool covers(const Block &block) {
    for (const Instr *instr = block.firstNonPhi(); instr; instr = instr->next())
      if (instrs_-- == 0 || !canSpeculate(*instr, stage_) || !pay(costOf(*instr)))
        return false;
    return true;
  }
  /// A select takes the place of the copies that a phi needs, so it counts only as an instruction.
  bool coversSelects(const Block &block) {
    return llvm::all_of(phisOf(&block), [&](const PhiInstr *) { return instrs_-- > 0; });
  }

private:
  static unsigned costOf(const Instr &instr) {
    const auto *alu = dyn_cast<AluInstr>(&instr);
    if (!alu)
      return isa<IntrinsicInstr>(&instr);
    if (has(alu->op(), AluTrait::Copy))
      return 0;
    return std::max(alu->numComponents(), alu->srcComponents(0)) *
           (has(alu->op(), AluTrait::Slow) ? kSlowOpCost : 1);
  }
  bool pay(unsigned cost) { return cost <= std::exchange(cost_, cost_ - std::min(cost, cost_)); }

  Stage stage_;
  unsigned cost_, instrs_;
};

/// An if with one empty branch, and the side of the other.
struct Guard {
  If *branch;
  bool side;

  static std::optional<Guard> of(CfNode *node) {
    auto *branch = dyn_cast<If>(node);
    if (!branch || branch->hint() == Hint::Never || endsContinueConstruct(*branch) ||
        isEmptyBranch(branch->thenList()) == isEmptyBranch(branch->elseList()))
      return std::nullopt;
    return Guard{branch, isEmptyBranch(branch->elseList())};
  }
  CfList &guarded() const { return branchOf(*branch, side); }
  Block *bypass() const { return branchOf(*branch, !side).firstBlock(); }
};

/// The block, if the list holds only a discard, a jump, or one and then the other.
Block *onlyExit(const CfList &list) {
  Block *block = onlyBlock(list);
  const Instr *instr = block ? block->instrs().front() : nullptr;
  if (has(instr, IntrinsicTrait::Discards) && instr->numSrcs() == 0)
    instr = instr->next();
  return block && instr == block->jump() ? block : nullptr;
}

bool sameExit(const Block &a, const Block &b) {
  auto same = [](const Instr *x, const Instr *y) {
    if (x->kind() != y->kind())
      return false;
    return isa<JumpInstr>(x) ? cast<JumpInstr>(x)->jumpKind() == cast<JumpInstr>(y)->jumpKind()
                             : cast<IntrinsicInstr>(x)->op() == cast<IntrinsicInstr>(y)->op();
  };
  return std::equal(a.instrs().begin(), a.instrs().end(), b.instrs().begin(), b.instrs().end(),
                    same);
}

/// The block's last intrinsic, if that is a plain store and only arithmetic follows.
IntrinsicInstr *finalStore(const Block &block) {
  Instr *instr = block.instrs().back();
  for (unsigned i = 0; i < kMaxSearched && instr && !isa<IntrinsicInstr>(instr); ++i)
    instr = isa<AluInstr>(instr) || isa<DerefInstr>(instr) ? instr->prev() : nullptr;
  auto *store = dyn_cast<IntrinsicInstr>(instr);
  if (!store || store->op() != Intrinsic::store_deref || store->access().has(Access::Volatile) ||
      store->deref()->type()->is(TypeKind::Pointer))
    return nullptr;
  return store;
}

/// Whether the two lead to one place from a variable, by the same indices. An index that picks a
/// descriptor must be constant: it may be uniform in each branch, but not across them.
bool samePlace(const DerefInstr *a, const DerefInstr *b) {
  for (unsigned i = 0; i < kMaxSearched && a->derefKind() == b->derefKind(); ++i) {
    if (a->derefKind() == DerefKind::Var)
      return a->variable() == b->variable();
    if (a->derefKind() == DerefKind::Array) {
      const bool picksDescriptor = a->mode() == Mode::Ssbo && a->type()->withoutArrays()->isBlock();
      if (a->arrayIndex() != b->arrayIndex() ||
          (picksDescriptor && !isa<LoadConstInstr>(a->arrayIndex())))
        return false;
    } else if (a->derefKind() != DerefKind::Struct || a->member() != b->member()) {
      return false;
    }
    a = a->parent();
    b = b->parent();
  }
  return false;
}

DerefInstr *rebuildPlace(Builder &builder, const DerefInstr *deref) {
  DerefInstr *parent = deref->numSrcs() ? rebuildPlace(builder, deref->parent()) : nullptr;
  DerefInstr *copy =
      builder.derefLike(deref, parent, deref->numSrcs() > 1 ? deref->arrayIndex() : nullptr);
  copy->setFlags(deref->flags());
  return copy;
}

class Flattener {
public:
  Flattener(FlowEditor &editor, const Target *target)
      : editor_(editor), simplifier_(editor.function(), target, editor.scratch()) {}

  bool visit(If *branch) {
    if (isRemoved(*branch) || branch->hint() == Hint::Never)
      return false;
    bool progress = false;
    while (sinkStore(*branch))
      progress = true;
    if (flatten(branch))
      return true;
    std::optional<Guard> guard = Guard::of(branch);
    if (guard && collapse(*guard))
      progress = true;
    while (guard && absorbEarlierExit(*guard))
      progress = true;
    return progress;
  }

private:
  bool sinkStore(If &branch) {
    IntrinsicInstr *a = finalStore(*branch.thenList().lastBlock());
    IntrinsicInstr *b = a ? finalStore(*branch.elseList().lastBlock()) : nullptr;
    if (!b || !std::ranges::equal(a->attrs(), b->attrs()) || !samePlace(a->deref(), b->deref()))
      return false;
    // The value keeps the precision of the more precise of the two.
    Instr *model = a->src(1)->flags().has(InstrFlag::RelaxedPrecision) ? b->src(1) : a->src(1);
    a->use(1).set(editor_.join(&branch, a->src(1), b->src(1), model));
    b->erase();
    a->moveTo(branch.after(), branch.after()->firstNonPhi());
    a->use(0).set(rebuildPlace(editor_.at(Cursor::before(a), a->wordOffset()), a->deref()));
    return true;
  }

  bool flatten(If *branch) {
    Block *onThen = onlyBlock(branch->thenList()), *onElse = onlyBlock(branch->elseList());
    Block *before = branch->before(), *after = branch->after();
    Allowance allowance(branch->hint(), editor_.stage());
    if (!onThen || !onElse || !allowance.covers(*onThen) || !allowance.covers(*onElse) ||
        !allowance.coversSelects(*after))
      return false;
    speculate(*onThen, before);
    speculate(*onElse, before);
    for (PhiInstr *phi : phisOf(after))
      replaceInstr(phi, select(*phi, before, branch->condition(), editor_.incoming(*phi, onThen),
                               editor_.incoming(*phi, onElse)));
    removeConstruct(branch);
    mergeBlocks(before, after);
    return true;
  }

  /// Puts the if that is all but alone inside `outer` in its place, and has `outer` name it.
  bool collapse(Guard &outer) {
    Block *head = outer.guarded().firstBlock(), *tail = outer.guarded().lastBlock();
    Block *before = outer.branch->before(), *after = outer.branch->after();
    std::optional<Guard> inner = Guard::of(head->next());
    Allowance allowance(outer.branch->hint(), editor_.stage());
    if (!inner || inner->branch->after() != tail || tail->firstNonPhi() ||
        !allowance.covers(*head) || !allowance.coversSelects(*after))
      return false;
    speculate(*head, before);

    Instr *condition = outer.branch->condition();
    Block *end = inner->guarded().lastBlock();
    for (PhiInstr *phi : phisOf(after)) {
      Instr *ran = editor_.incoming(*phi, tail), *entered = ran;
      if (const auto *joined = dyn_cast<PhiInstr>(ran); joined && joined->block() == tail) {
        ran = editor_.incoming(*joined, end);
        entered = editor_.incoming(*joined, inner->bypass());
      }
      Instr *bypassed = editor_.incoming(*phi, outer.bypass());
      phi->setIncoming(0, end, ran);
      phi->setIncoming(1, inner->bypass(),
                       outer.side ? select(*phi, before, condition, entered, bypassed)
                                  : select(*phi, before, condition, bypassed, entered));
    }
    for (PhiInstr *phi : phisOf(tail))
      phi->erase();
    if (!editor_.goesOn(inner->guarded()))
      for (PhiInstr *phi : phisOf(after))
        replaceInstr(phi, phi->src(1));

    combine(*inner, outer, before, inner->side ? AluOp::iand : AluOp::ior);
    inner->branch->list()->remove(inner->branch);
    after->list()->insertBefore(after, inner->branch);
    removeConstruct(outer.branch);
    outer = *inner;
    return true;
  }

  bool absorbEarlierExit(const Guard &second) {
    Block *between = second.branch->before();
    std::optional<Guard> first = Guard::of(between->prev());
    Block *early = first ? onlyExit(first->guarded()) : nullptr;
    Block *late = early ? onlyExit(second.guarded()) : nullptr;
    Allowance allowance(Hint::None, editor_.stage());
    if (!late || !sameExit(*early, *late) || hasPhis(*between) ||
        hasPhis(*second.branch->after()) || !allowance.covers(*between) ||
        !canShareExit(*late, allowance))
      return false;

    for (Instr *instr : between->instrs())
      markSpeculated(*instr);
    Instr *condition = first->branch->condition();
    if (const Block *target = targetOf(*late))
      for (PhiInstr *phi : phisOf(target)) {
        Instr *sooner = editor_.incoming(*phi, early), *later = editor_.incoming(*phi, late);
        Instr *either = first->side ? select(*phi, between, condition, sooner, later)
                                    : select(*phi, between, condition, later, sooner);
        for (Use &use : phi->srcs())
          if (phi->predecessor(use.position()) == late)
            use.set(either);
      }
    combine(second, *first, between, second.side ? AluOp::ior : AluOp::iand);
    for (Instr *instr : early->instrs())
      instr->erase();
    Block *before = first->branch->before();
    removeConstruct(first->branch);
    mergeBlocks(before, between);
    return true;
  }

  /// Where a break or a continue leads; null for any other exit.
  static const Block *targetOf(const Block &exit) {
    if (endsIn(&exit, JumpKind::Break))
      return loopAround(&exit)->after();
    return endsIn(&exit, JumpKind::Continue) ? loopAround(&exit)->continueTarget() : nullptr;
  }

  static bool canShareExit(const Block &exit, Allowance &allowance) {
    const Block *target = targetOf(exit);
    return !target || (allowance.coversSelects(*target) &&
                       llvm::all_of(phisOf(target), [](const PhiInstr *phi) {
                         return phi->numSrcs() <= kMaxSearched;
                       }));
  }

  /// Gives `kept` a condition that takes in that of `other`, read the same way round as its own.
  void combine(const Guard &kept, const Guard &other, Block *where, AluOp op) {
    Builder &builder = editor_.at(Cursor::atEnd(where), other.branch->wordOffset());
    Instr *condition = other.branch->condition();
    if (other.side != kept.side)
      condition = simplifier_.make(builder, AluOp::inot, {condition});
    kept.branch->conditionUse().set(
        simplifier_.make(builder, op, {condition, kept.branch->condition()}));
  }

  static void speculate(const Block &from, Block *to) {
    for (Instr *instr : from.instrs()) {
      markSpeculated(*instr);
      instr->moveTo(to);
    }
  }

  /// At the end of a block, in place of a phi.
  Instr *select(const PhiInstr &phi, Block *where, Instr *condition, Instr *ifTrue,
                Instr *ifFalse) {
    if (ifTrue == ifFalse || isa<UndefInstr>(ifFalse))
      return ifTrue;
    if (isa<UndefInstr>(ifTrue))
      return ifFalse;
    Builder &builder = editor_.at(Cursor::atEnd(where), phi.wordOffset());
    builder.setAluFlags(phi.flags());
    return simplifier_.make(builder, AluOp::bcsel, {condition, ifTrue, ifFalse});
  }

  FlowEditor &editor_;
  Simplifier simplifier_;
};

} // namespace

bool flattenIfs(Shader &shader, const Target *target) {
  return FlowEditor::run(shader, [&](FlowEditor &editor) {
    Flattener flattener(editor, target);
    bool progress = false;
    for (FlowEditor::Nested at : llvm::reverse(editor.constructs()))
      if (auto *branch = dyn_cast<If>(at.node))
        progress |= flattener.visit(branch);
    return progress;
  });
}

} // namespace spirnir
