// What the simplifier makes of one ALU op. Each op that a rule builds goes through the same steps
// before the next is built, so the recursion is as deep as rules lead to rules, which is bounded.
#include "analysis/Components.h"
#include "simplify/Copies.h"
#include "simplify/Fold.h"
#include "simplify/Products.h"
#include "simplify/Simplifier.h"
#include "simplify/ValueTable.h"
#include "simplify/rules/Match.h"

#include <bit>
#include <bitset>
#include <cassert>

namespace spirnir {
namespace {

/// No rule should undo another, but if some did, these would end it.
constexpr unsigned kRulesPerInstr = 48, kMaxRuleDepth = 10;

bool isFloatOp(AluOp op) {
  const AluInfo &entry = info(op);
  return entry.result.kind == Operand::Kind::Float && entry.srcs[0].kind == Operand::Kind::Float;
}

/// The flags that make sense on one step of a right side.
Flags<InstrFlag> flagsOfStep(AluOp op, unsigned bitSize, Flags<InstrFlag> flags, bool isSoleOp) {
  // The integers within a longer right side may need all their bits, whatever its result does.
  if (!isFloatOp(op) && (!isSoleOp || bitSize == 1))
    flags = flags.without(InstrFlag::RelaxedPrecision);
  const AluInfo &entry = info(op);
  if (entry.result.kind != Operand::Kind::Float && entry.srcs[0].kind != Operand::Kind::Float)
    flags = flags & (InstrFlag::NonUniform | InstrFlag::RelaxedPrecision);
  return flags;
}

AluOp vecOp(unsigned count) {
  return count == 2 ? AluOp::vec2 : count == 3 ? AluOp::vec3 : AluOp::vec4;
}

} // namespace

AluSrc Simplifier::rewrite(AluInstr &alu) {
  if (isCopy(&alu)) {
    if (Instr *original = copiedValue(alu))
      return original;
    if (std::ranges::all_of(alu.srcs(), [](Use &use) { return isa<UndefInstr>(use.value()); })) {
      builder_.setCursorBefore(&alu);
      return number(builder_.undef(alu.bitSize(), alu.numComponents()));
    }
  }
  if (alu.op() == AluOp::mov && alu.numComponents() > 1 && isCopy(alu.src(0)))
    return regather(alu);
  if (mayFold(alu)) {
    uint32_t firstNew = builder_.function().numInstrIndices();
    if (Instr *folded = fold(builder_, alu, controls_))
      return folded->index() < firstNew ? folded : number(folded);
  }
  if (rules::Candidates candidates = rules::candidatesFor(alu); candidates.set)
    if (AluSrc better = rewriteByRules(alu, candidates); better.value)
      return better;
  if (alu.op() == AluOp::bcsel && alu.numComponents() > 1)
    if (AluSrc better = rewriteLanes(alu); better.value)
      return better;
  return lowers_ && !definitions_.isNative(alu.op(), sharedBitSize(alu)) ? define(alu) : AluSrc();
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
  bool applies =
      matchPattern(rule, rules::kPatternNodes + rule.firstNode, alu, freedom_, true, match) &&
      rules::Scope(rule, match, controls_, &facts_).holds(rule.condition);
  return applies ? buildRightSide(rule, match, alu) : AluSrc();
}

AluSrc Simplifier::tryRule(const rules::Rule &rule, const rules::PatternNode *nodes,
                           AluInstr &alu) {
  // Rules are checked under the default rounding, and with denormals kept.
  if (rule.readsFloats && (controls_.flushDenormals || controls_.roundTowardZero))
    return {};
  rules::Match match;
  if (!matchPattern(rule, nodes, alu, freedom_, values_ != nullptr, match) ||
      (match.freedom & rule.needs) != rule.needs)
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
      matchPattern(*rule, rules::kPatternNodes + rule->firstNode, alu, freedom_, false, match);
  assert(matches && "a definition holds for any sources of its size");
  return buildRightSide(*rule, match, alu);
}

AluSrc Simplifier::buildRightSide(const rules::Rule &rule, const rules::Match &match,
                                  AluInstr &root) {
  Flags<InstrFlag> flags = match.flags;
  if (rule.makesExact)
    flags = (flags & InstrFlag::NonUniform) | InstrFlag::Exact;
  auto isOp = [](const rules::Step &step) { return step.kind <= rules::Step::Convert; };
  bool isSoleOp = std::ranges::count_if(stepsOf(rule), isOp) == 1;

  // The slots of the rules that these steps lead to go on top, and may move the vector.
  size_t first = slots_.size();
  for (unsigned i = 0; i < rule.numVariables; ++i)
    slots_.push(match.variables[i]);
  for (const rules::Step &step : stepsOf(rule)) {
    unsigned bitSize = match.sizes[step.size];
    if (isOp(step)) {
      AluOp op = opOf(step, match.sizes);
      AluSrc srcs[4];
      unsigned numSrcs = info(op).numSrcs;
      for (unsigned i = 0; i < numSrcs; ++i)
        srcs[i] = slots_[first + step.srcs[i]];
      AluSrc made = buildOp(root, op, bitSize, {srcs, numSrcs}, match.numComponents,
                            flagsOfStep(op, bitSize, flags, isSoleOp));
      slots_.push(made);
    } else {
      uint64_t value = step.kind == rules::Step::Literal
                           ? rules::kLiterals[step.index].at(bitSize)
                           : rules::Scope(rule, match, controls_, &facts_, root.block())
                                 .compute(step.index, bitSize);
      slots_.push(buildConstant(root, bitSize, {&value, 1}));
    }
  }
  AluSrc result = slots_[first + rule.result];
  slots_.truncate(first);
  return result;
}

// A select between gathered vectors is one between their components, some of which may agree.
AluSrc Simplifier::rewriteLanes(AluInstr &alu) {
  auto isGathered = [](const Instr *value) {
    return isCopy(value) || isa<LoadConstInstr>(value) || isa<UndefInstr>(value);
  };
  if (!isGathered(alu.src(1)) || !isGathered(alu.src(2)) ||
      (!isCopy(alu.src(1)) && !isCopy(alu.src(2))))
    return {};
  AluSrc lanes[4];
  for (unsigned i = 0; i < alu.numComponents(); ++i) {
    AluSrc srcs[3];
    for (unsigned position = 0; position < 3; ++position)
      srcs[position] = originOf(AluSrc::of(&alu, position)[i]);
    lanes[i] = buildOp(alu, AluOp::bcsel, alu.bitSize(), srcs, 1, alu.flags());
  }
  return buildOp(alu, vecOp(alu.numComponents()), alu.bitSize(), {lanes, alu.numComponents()},
                 alu.numComponents(), alu.flags() & InstrFlag::NonUniform);
}

// A swizzle of a vec is another vec, which does not keep the other components alive.
AluSrc Simplifier::regather(AluInstr &mov) {
  AluSrc lanes[4];
  for (unsigned i = 0; i < mov.numComponents(); ++i)
    lanes[i] = originOf(AluSrc::of(&mov, 0)[i]);
  return buildOp(mov, vecOp(mov.numComponents()), mov.bitSize(), {lanes, mov.numComponents()},
                 mov.numComponents(), mov.flags());
}

AluSrc Simplifier::buildSum(AluInstr &root, std::span<const Product> terms,
                            Flags<InstrFlag> flags) {
  auto build = [&](AluOp op, auto... operands) {
    AluSrc srcs[] = {operands...};
    return buildOp(root, op, root.bitSize(), srcs, root.numComponents(), flags);
  };
  bool fuses = definitions_.isNative(AluOp::ffma_weak, root.bitSize());
  AluSrc sum;
  for (auto [first, second] : terms) {
    if (sum.value && second.value && fuses) {
      sum = build(AluOp::ffma_weak, first, second, sum);
    } else {
      AluSrc term = second.value ? build(AluOp::fmul, first, second) : first;
      sum = sum.value ? build(AluOp::fadd, sum, term) : term;
    }
  }
  return sum;
}

// Once one product is regrouped, the matrix before it may multiply nothing but a vector in turn.
bool Simplifier::regroupProducts(AluInstr &alu) {
  if (!definitions_.isNative(AluOp::fmul, alu.bitSize()) ||
      !definitions_.isNative(AluOp::fadd, alu.bitSize()))
    return false;
  bool changed = false;
  for (AluInstr *root = &alu; root;) {
    std::optional<RegroupedSum> regrouped = regroupSum(*root, freedom_, innerSums_.from(0));
    if (!regrouped)
      break;
    Sum outer;
    for (const RegroupedSum::Group &group : regrouped->groups) {
      AluSrc inner = buildSum(*root, group.sum, regrouped->flags);
      if (innerSums_.empty() || inner.value->index() > innerSums_.back())
        innerSums_.push(inner.value->index());
      outer.push_back({group.factor, inner});
    }
    outer.append(regrouped->rest);
    AluSrc sum = buildSum(*root, outer, regrouped->flags);
    // Only what was built last stands where values can still be numbered before it.
    bool isLast = sum.value->next() == root && isSum(sum.value);
    handOver(*root, sum);
    root = isLast ? cast<AluInstr>(sum.value) : nullptr;
    changed = true;
  }
  return changed;
}

AluSrc Simplifier::buildOp(AluInstr &root, AluOp op, unsigned bitSize, std::span<AluSrc> srcs,
                           unsigned numComponents, Flags<InstrFlag> flags) {
  if (info(op).result.components == Operand::kShared && std::ranges::all_of(srcs, [&](AluSrc src) {
        return isSplat({src.value, src.swizzle, numComponents});
      }))
    numComponents = 1;
  builder_.setCursorBefore(&root);
  builder_.setAluFlags(flags);
  AluInstr *alu = builder_.alu(op, bitSize, numComponents, srcs);
  forwardSources(*alu);
  AluSrc better = rewrite(*alu);
  if (!better.value)
    return number(alu);
  alu->erase();
  return {better.value, better.swizzle, numComponents};
}

Instr *Simplifier::buildConstant(Instr &root, unsigned bitSize,
                                 std::span<const uint64_t> components) {
  builder_.setCursorBefore(&root);
  return number(builder_.constant(bitSize, components));
}

Instr *Simplifier::materialize(AluInstr &root, AluSrc src) {
  unsigned count = root.numComponents();
  if (src.value->numComponents() == count && src.swizzle.matches({}, count))
    return src.value;
  if (const auto *constant = dyn_cast<LoadConstInstr>(src.value)) {
    uint64_t components[4];
    for (unsigned i = 0; i < count; ++i)
      components[i] = constant->value(src.swizzle[i]);
    return buildConstant(root, root.bitSize(), {components, count});
  }
  builder_.setCursorBefore(&root);
  builder_.setAluFlags(root.flags() & InstrFlag::NonUniform);
  return number(builder_.alu(AluOp::mov, root.bitSize(), count, {&src, 1}));
}

Instr *Simplifier::number(Instr *made) {
  if (!values_)
    return made;
  // What has no sources goes to the start block, where one of a kind serves the whole function.
  if (Block *start = builder_.function().startBlock(); !made->numSrcs() && made->block() != start)
    made->moveTo(start);
  Instr *earlier = values_->number(made);
  if (earlier != made)
    made->erase();
  return earlier;
}

} // namespace spirnir
