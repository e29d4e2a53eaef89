// Which ALU ops a target runs as they are, and which definition takes each other op toward them.
#pragma once

#include "ir/Evaluate.h"
#include "simplify/rules/Rule.h"
#include "support/Scratch.h"
#include "target/Target.h"

namespace spirnir {

/// An op is given with the size of its unsized operands, or of its result if it has none.
class Definitions {
public:
  Definitions(const Target *target, FloatControls controls, Arena &scratch)
      : target_(target), controls_(controls), scratch_(scratch) {}

  bool isNative(AluOp op, unsigned bitSize) const { return !target_ || target_->runs(op, bitSize); }
  /// The first definition whose ops are all native or can in turn be defined; null if there is
  /// none.
  const rules::Rule *find(AluOp op, unsigned bitSize);
  /// After find() gave null: names the op, the target and what that lacks.
  [[noreturn]] void failUndefined(AluOp op, unsigned bitSize) const;

private:
  bool isUsable(const rules::Rule &rule, unsigned bitSize);

  const Target *target_;
  FloatControls controls_;
  Arena &scratch_;
  /// By op and size: 0, a rule's index plus one, or kSearching.
  std::span<uint16_t> chosen_;
  /// The last op met that has no definition at its size, and so belongs to the core.
  std::optional<std::pair<AluOp, unsigned>> lacking_;
};

} // namespace spirnir
