// How the simplifier is driven: by a walk over a whole function, or by a structural pass.
#include "simplify/Simplifier.h"

#include "edit/Edit.h"
#include "simplify/Copies.h"
#include "simplify/ValueTable.h"

#include <utility>

namespace spirnir {

Simplifier::Simplifier(Function &function, const Target *target, Arena &scratch)
    : builder_(function), controls_(FloatControls::of(function.shader())),
      freedom_(function.shader()), definitions_(target, controls_, scratch),
      facts_(function, scratch), pending_(scratch), slots_(scratch), innerSums_(scratch),
      hasTarget_(target != nullptr) {}

Instr *Simplifier::simpler(Instr *instr) {
  if (auto *deref = dyn_cast<DerefInstr>(instr))
    return isRedundantCast(*deref) ? deref->parent() : nullptr;
  auto *alu = dyn_cast<AluInstr>(instr);
  if (!alu)
    return nullptr;
  forwardSources(*alu);
  AluSrc better = rewrite(*alu);
  return better.value ? materialize(*alu, better) : nullptr;
}

Instr *Simplifier::simplify(Instr *instr) {
  Instr *better = simpler(instr);
  if (!better)
    return instr;
  replaceInstr(instr, better);
  return better;
}

Instr *Simplifier::make(Builder &builder, AluOp op, std::initializer_list<AluSrc> srcs) {
  bool lowered = std::exchange(lowers_, hasTarget_);
  Instr *made = simplify(builder.alu(op, std::span(srcs)));
  lowers_ = lowered;
  return made;
}

void Simplifier::replace(Instr *old, Instr *value) {
  for (const Use *use : old->uses())
    if (Instr *user = use->user())
      pending_.push(user);
  replaceInstr(old, value);
}

void Simplifier::settle() {
  while (!pending_.empty())
    if (Instr *instr = pending_.pop(); instr->block())
      if (Instr *better = simpler(instr))
        replace(instr, better);
}

void Simplifier::startWalk(ValueTable &values, const Dominance &dominance) {
  values_ = &values;
  facts_.useGraph(dominance);
}

void Simplifier::lowerToTarget() {
  lowers_ = true;
  freedom_.forbidAll();
}

bool Simplifier::visitCopy(AluInstr &copy) {
  bool changed = forwardSources(copy);
  changed |= forwardToUsers(copy);
  if (!copy.hasUses()) {
    eraseWithSources(copy);
    return true;
  }
  if (AluSrc better = rewriteCopy(copy); better.value) {
    handOver(copy, better);
    return true;
  }
  return mergeWithEarlier(copy) || changed;
}

bool Simplifier::mergeWithEarlier(AluInstr &alu) {
  Instr *earlier = values_->number(&alu);
  if (earlier != &alu)
    replaceInstr(&alu, earlier);
  return earlier != &alu;
}

// Done ahead of the users' own visits, so that a rule can tell how many uses a value really has.
bool Simplifier::forwardToUsers(AluInstr &copy) {
  bool changed = false;
  for (Use *use : copy.uses())
    if (const auto *user = dyn_cast<AluInstr>(use->user()))
      changed |= forwardSource(*user, *use);
  return changed;
}

void Simplifier::handOver(AluInstr &alu, AluSrc better) {
  Instr *whole = nullptr;
  for (Use *use : alu.uses()) {
    if (const auto *user = dyn_cast<AluInstr>(use->user())) {
      use->setSwizzle(
          compose(better.swizzle, use->swizzle(), user->srcComponents(use->position())));
      use->set(better.value);
    } else {
      whole = whole ? whole : materialize(alu, better);
      use->set(whole);
    }
  }
  eraseWithSources(alu);
}

void Simplifier::eraseWithSources(Instr &instr) {
  for (Instr *dead = &instr; dead; dead = pending_.empty() ? nullptr : pending_.pop()) {
    for (Use &use : dead->srcs()) {
      Instr *source = use.value();
      use.set(nullptr);
      if (isa<AluInstr>(source) && !source->hasUses())
        pending_.push(source);
    }
    dead->erase();
  }
}

} // namespace spirnir
