#include "translate/flow/Switch.h"
#include "translate/values/OddIntegers.h"

#include <algorithm>

namespace spirnir::translator {

Switch::Switch(Context &ctx, Edges &edges, const Target &header, Instruction inst)
    : ctx_(ctx), selector_(integerOfAnyWidth(Lane(ctx, inst), 0, 1)), cases_(ctx.scratch),
      literals_(ctx.scratch) {
  unsigned words = switchCaseWords(ctx.values.typeOf(inst, 0));
  for (uint32_t operand = 2; inst.has(operand); operand += words) {
    uint32_t label = inst[operand + words - 1];
    SwitchCase &target = caseFor(edges, header, label);
    auto position = static_cast<uint32_t>(literals_.size());
    literals_.push(
        {inst.number(operand, selector_->bitSize()), std::exchange(target.firstLiteral, position)});
  }
  caseFor(edges, header, inst[1]).isDefault = true;
  remaining_ = cases_.size();
  refuseRepeatedLiterals();
}

SwitchCase &Switch::caseFor(Edges &edges, const Target &header, uint32_t label) {
  Target &target = edges.target(label);
  if (!target.switchCase || target.switchCase->owner != this)
    target.switchCase = cases_.push(ctx_.scratch.make<SwitchCase>(
        SwitchCase{this, edges.depart(header, target), kNone, false, false}));
  return *target.switchCase;
}

void Switch::refuseRepeatedLiterals() const {
  std::span<Literal> sorted = ctx_.scratch.copy<Literal>(literals_.from(0));
  std::ranges::sort(sorted, {}, &Literal::value);
  if (auto twice = std::ranges::adjacent_find(sorted, {}, &Literal::value); twice != sorted.end())
    fail("the switch has two cases for ", twice->value);
}

// The first round takes the cases that start a chain, the second the default, which is cheapest
// last, and the third whatever only invalid fallthrough leads to.
SwitchCase &Switch::next() {
  for (;; ++scanned_) {
    SwitchCase &candidate = *cases_[scanned_ % cases_.size()];
    size_t round = scanned_ / cases_.size();
    const Target &target = *candidate.edge->target;
    bool startsChain = target.numPredecessors == 1 || target.numHolders;
    if (!candidate.taken && (round == 2 || (startsChain && (round == 1 || !candidate.isDefault))))
      return candidate;
  }
}

SwitchCase *Switch::fallthrough(const Edge &edge) const {
  const Target &target = *edge.target;
  SwitchCase *into = target.switchCase;
  bool completes = edge.weight + 1 == target.numPredecessors && !target.numHolders;
  return into && into->owner == this && !into->taken && into->edge->target == &target && completes
             ? into
             : nullptr;
}

Instr *Switch::either(Instr *a, Instr *b) { return a ? ctx_.builder.ior(a, b) : b; }

Instr *Switch::matches(const SwitchCase &chosen) {
  Instr *any = nullptr;
  for (uint32_t at = chosen.firstLiteral; at != kNone; at = literals_[at].next)
    any = either(any, ctx_.builder.ieq(
                          selector_, ctx_.prologue.imm(literals_[at].value, selector_->bitSize())));
  return any;
}

Instr *Switch::take(SwitchCase &chosen, bool fallenInto) {
  chosen.taken = true;
  if (--remaining_ == 0)
    return nullptr;
  Instr *own = nullptr;
  if (chosen.isDefault) {
    for (const SwitchCase *other : cases_)
      if (!other->taken)
        own = either(own, matches(*other));
    own = ctx_.builder.inot(own);
  } else {
    own = matches(chosen);
  }
  return previous_ = either(fallenInto ? previous_ : nullptr, own);
}

} // namespace spirnir::translator
