// What the passes see of a target. A null target has every op, and asks for no lowering.
#pragma once

#include "spirnir/Instr.h"
#include "spirnir/Target.h"

#include <algorithm>
#include <array>
#include <limits>

namespace spirnir {

enum class OptionKind : uint8_t { Switch, Count, Size, Sizes };

struct TargetOptions {
#define SPIRNIR_TARGET_OPTION(field, key, kind, initial, ...)                                      \
  std::conditional_t<OptionKind::kind == OptionKind::Switch, bool, uint32_t> field = initial;
#include "target/Options.def"
};

class Target {
public:
  /// With only the ops that move or regroup bits.
  Target();

  /// The size is the widest of the op's result and sources.
  bool has(AluOp op, unsigned bitSize) const {
    return (sizes_[static_cast<size_t>(op)] & bitSize) != 0;
  }
  /// Whether it runs the op on unsized operands of this size. That takes more than has() where the
  /// widest operand is not the one that tells: a target with no `iadd` or `fadd` of some size can
  /// only convert numbers of that size.
  bool runs(AluOp op, unsigned sharedSize) const;
  /// Fails if the op never has that size.
  void add(AluOp op, unsigned bitSize);
  void addAllOps() { sizes_.fill(kAllSizes); }

  void setName(std::string_view name) { name_ = name; }
  bool hasName() const { return !name_.empty(); }
  /// "the target 'tiny'", for a message.
  std::string describe() const;

  const TargetOptions &options() const { return options_; }
  /// Fails at an unknown key or a value out of range.
  void set(std::string_view key, uint32_t value);

private:
  static constexpr uint8_t kAllSizes = 1 | 8 | 16 | 32 | 64;
  /// By op, the sum of its bit sizes.
  std::array<uint8_t, std::numeric_limits<std::underlying_type_t<AluOp>>::max() + 1> sizes_{};
  TargetOptions options_;
  std::string name_;
};

/// The sum of the sizes that an op's unsized operands may have; its result's size if it has none.
unsigned sharedSizes(AluOp op);
/// The size under which a target lists an op whose unsized operands have the given one.
unsigned widestBitSize(AluOp op, unsigned sharedSize);

/// Whether the op converts a number to the kind and size that it has already.
bool keepsSize(AluOp op, unsigned sharedSize);

inline bool mayMake(const Target *target, AluOp op, unsigned bitSize) {
  return !target || target->has(op, bitSize);
}

} // namespace spirnir
