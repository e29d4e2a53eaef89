// What the simplifier makes of one ALU op. Each op that a rule builds goes through the same steps
// before the next is built, so the recursion is as deep as rules lead to rules, which is bounded.
#include "simplify/Copies.h"
#include "simplify/Fold.h"
#include "simplify/Products.h"
#include "simplify/Simplifier.h"
#include "simplify/rules/Match.h"

#include <bit>
#include <bitset>
#include <cassert>

namespace spirnir {
namespace {

/// No rule should undo another, but if some did, these would end it.
constexpr unsigned kRulesPerInstr = 48, kMaxRuleDepth = 10;

} // namespace

AluSrc Simplifier::rewriteCopy(AluInstr &copy) {
  if (Instr *original = copiedValue(copy))
    return original;
  if (std::ranges::all_of(copy.srcs(), [](Use &use) { return isa<UndefInstr>(use.value()); })) {
    builder_.setCursorBefore(&copy);
    return number(builder_.undef(copy.bitSize(), copy.numComponents()));
  }
  if (copy.op() == AluOp::mov && copy.numComponents() > 1 && isCopy(copy.src(0)))
    return regather(copy);
  return mayFold(copy) ? rewriteConstants(copy) : AluSrc();
}

AluSrc Simplifier::rewriteConstants(AluInstr &alu) {
  uint32_t firstNew = builder_.function().numInstrIndices();
  Instr *folded = fold(builder_, alu, controls_);
  if (!folded)
    return {};
  return folded->index() < firstNew ? folded : number(folded);
}

// Inlined for the reason that ValueTable::findOrAdd() is.
[[gnu::always_inline]] inline AluSrc Simplifier::rewriteOp(AluInstr &alu) {
  if (mayFold(alu))
    if (AluSrc better = rewriteConstants(alu); better.value)
      return better;
  if (rules::Candidates candidates = rules::candidatesFor(alu); candidates.set)
    if (AluSrc better = rewriteByRules(alu, candidates); better.value)
      return better;
  if (alu.numComponents() > 1 && alu.op() == AluOp::bcsel)
    if (AluSrc better = rewriteLanes(alu); better.value)
      return better;
  return lowers_ && !definitions_.isNative(alu.op(), sharedBitSize(alu)) ? define(alu) : AluSrc();
}

AluSrc Simplifier::rewrite(AluInstr &alu) {
  return isCopy(&alu) ? rewriteCopy(alu) : rewriteOp(alu);
}

bool Simplifier::visit(AluInstr &alu) {
  if (isCopy(&alu))
    return visitCopy(alu);
  if (!alu.hasUses()) {
    eraseWithSources(alu);
    return true;
  }
  bool changed = forwardSources(alu);
  if (AluSrc better = rewriteOp(alu); better.value) {
    bool isLast = better.value->next() == &alu && isSum(better.value);
    handOver(alu, better);
    if (isLast && endsSum(*cast<AluInstr>(better.value)))
      regroupProducts(*cast<AluInstr>(better.value));
    return true;
  }
  return (endsSum(alu) && multipliesSum(alu) && regroupProducts(alu)) || mergeWithEarlier(alu) ||
         changed;
}

bool Simplifier::mayRewrite(const AluInstr &alu) {
  if (isCopy(&alu))
    return isa<UndefInstr>(alu.src(0)) || isCopy(alu.src(0));
  return rules::candidatesFor(alu).set || alu.op() == AluOp::bcsel ||
         (alu.hasUses() && endsSum(alu) && multipliesSum(alu));
}

AluSrc Simplifier::rewriteByRules(AluInstr &alu, rules::Candidates candidates) {
  if (depth_ == 0)
    fuel_ = kRulesPerInstr;
  if (depth_ == kMaxRuleDepth || fuel_ == 0)
    return {};
  for (unsigned half = 0; half < 2; ++half)
    for (auto set = static_cast<uint64_t>(candidates.set >> 64 * half); set; set &= set - 1) {
      const rules::Pattern &pattern = candidates.patterns[64 * half + std::countr_zero(set)];
      AluSrc better =
          tryRule(rules::kRules[pattern.rule], rules::kPatternNodes + pattern.firstNode, alu);
      if (better.value)
        return better;
    }
  return {};
}

AluSrc Simplifier::applyRule(const rules::Rule &rule, AluInstr &alu) {
  rules::Match match;
  bool applies = matchPattern(rule, rules::kPatternNodes + rule.firstNode, alu, true, match) &&
                 rules::Scope(rule, match, controls_, &facts_).holds(rule.condition);
  return applies ? buildRightSide(rule, match, alu) : AluSrc();
}

AluSrc Simplifier::tryRule(const rules::Rule &rule, const rules::PatternNode *nodes,
                           AluInstr &alu) {
  // Rules are checked under the default rounding, and with denormals kept.
  if (rule.readsFloats && (controls_.flushDenormals || controls_.roundTowardZero))
    return {};
  rules::Match match;
  if (!matchPattern(rule, nodes, alu, values_ != nullptr, match) ||
      (!rule.needs.empty() && !rule.needs.without(freedom_.of(match.matched())).empty()))
    return {};
  if (rule.condition &&
      !rules::Scope(rule, match, controls_, &facts_, alu.block()).holds(rule.condition))
    return {};
  if (hasTarget_ && !targetAllows(rule, match, alu))
    return {};
  fuel_ -= fuel_ > 0;
  ++depth_;
  AluSrc result = buildRightSide(rule, match, alu);
  --depth_;
  return result;
}

bool Simplifier::targetAllows(const rules::Rule &rule, const rules::Match &match,
                              const AluInstr &root) {
  // In place of an op that must be defined anyway, any that can be defined will do.
  bool mayDefine = lowers_ && !definitions_.isNative(root.op(), sharedBitSize(root));
  std::bitset<rules::kMaxSlots> isConstant;
  unsigned slot = 0;
  for (; slot < rule.numVariables; ++slot)
    isConstant[slot] = isa<LoadConstInstr>(match.variables[slot].value);
  for (const rules::Step &step : stepsOf(rule)) {
    bool folds = step.kind > rules::Step::Convert ||
                 std::all_of(step.srcs, step.srcs + info(step.op).numSrcs,
                             [&](uint8_t src) { return isConstant[src]; });
    isConstant[slot++] = folds;
    if (folds)
      continue;
    AluOp op = opOf(step, match.sizes);
    unsigned size = match.sizes[step.sharedSize];
    if (!keepsSize(op, size) && !definitions_.isNative(op, size) &&
        !(mayDefine && definitions_.find(op, size)))
      return false;
  }
  return true;
}

AluSrc Simplifier::define(AluInstr &alu) {
  unsigned bitSize = sharedBitSize(alu);
  if (keepsSize(alu.op(), bitSize))
    return AluSrc::of(&alu, 0);
  const rules::Rule *rule = definitions_.find(alu.op(), bitSize);
  if (!rule)
    definitions_.failUndefined(alu.op(), bitSize);
  rules::Match match;
  [[maybe_unused]] bool matches =
      matchPattern(*rule, rules::kPatternNodes + rule->firstNode, alu, false, match);
  assert(matches && "a definition holds for any sources of its size");
  return buildRightSide(*rule, match, alu);
}

} // namespace spirnir
