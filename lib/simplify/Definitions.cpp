// A depth-first search, whose depth the table bounds. An op that is being searched for counts as
// missing, so that of two ops that define each other the target needs either one.
#include "simplify/Definitions.h"

#include "simplify/rules/Match.h"
#include "support/Failure.h"

#include <bit>

namespace spirnir {
namespace {

constexpr uint16_t kSearching = UINT16_MAX;
constexpr size_t kSizesPerOp = 8;

bool coversSize(const rules::Rule &rule, unsigned bitSize) {
  return rule.sharedSize >= rules::kOpenSize ? (rule.openSizes[0] & bitSize) != 0
                                             : rule.sharedSize == bitSize;
}

} // namespace

const rules::Rule *Definitions::find(AluOp op, unsigned bitSize) {
  if (chosen_.empty())
    chosen_ = scratch_.filled<uint16_t>(std::size(EnumNames<AluOp>::all) * kSizesPerOp);
  uint16_t &chosen = chosen_[static_cast<size_t>(op) * kSizesPerOp + std::bit_width(bitSize)];
  if (chosen)
    return chosen == kSearching ? nullptr : &rules::kRules[chosen - 1];

  chosen = kSearching;
  bool hasAny = false;
  for (uint16_t index : rules::definitionsOf(op)) {
    const rules::Rule &rule = rules::kRules[index];
    if (!coversSize(rule, bitSize))
      continue;
    hasAny = true;
    if (isUsable(rule, bitSize)) {
      chosen = index + 1;
      return &rule;
    }
  }
  // It may have failed only for want of an op that was being searched for, so that is not kept.
  chosen = 0;
  if (!hasAny)
    lacking_ = {op, bitSize};
  return nullptr;
}

bool Definitions::isUsable(const rules::Rule &rule, unsigned bitSize) {
  rules::Match match;
  match.sizes.open[0] = static_cast<uint8_t>(bitSize);
  if (rule.condition && !rules::Scope(rule, match, controls_).holds(rule.condition))
    return false;
  return std::ranges::all_of(stepsOf(rule), [&](const rules::Step &step) {
    if (step.kind > rules::Step::Convert)
      return true;
    AluOp op = opOf(step, match.sizes);
    unsigned size = match.sizes[step.sharedSize];
    return keepsSize(op, size) || isNative(op, size) || find(op, size);
  });
}

void Definitions::failUndefined(AluOp op, unsigned bitSize) const {
  std::string message = concat(target_->describe(), " cannot express ", op, " of ",
                               counted(widestBitSize(op, bitSize), "bit"));
  if (lacking_ && *lacking_ != std::pair(op, bitSize))
    fail(message, ": its definition needs ", lacking_->first, " of ",
         counted(widestBitSize(lacking_->first, lacking_->second), "bit"));
  fail(message, ", which ",
       lacking_ ? "has no definition in simpler ops" : "needs more of the core");
}

} // namespace spirnir
