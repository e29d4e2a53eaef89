// What the simplifier builds in place of an op. Each new op is simplified before the next is built.
#include "analysis/Components.h"
#include "simplify/Copies.h"
#include "simplify/Products.h"
#include "simplify/Simplifier.h"
#include "simplify/ValueTable.h"
#include "simplify/rules/Match.h"

#include <algorithm>

namespace spirnir {
namespace {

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

AluSrc Simplifier::buildRightSide(const rules::Rule &rule, const rules::Match &match,
                                  AluInstr &root) {
  Flags<InstrFlag> flags = freedom_.flagsInPlaceOf(match.matched());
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
  for (AluInstr *root = &alu; root && multipliesSum(*root);) {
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
