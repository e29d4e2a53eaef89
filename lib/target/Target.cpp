#include "target/Target.h"

#include "ir/OpTraits.h"
#include "ir/WideBooleans.h"
#include "support/Failure.h"
#include "target/Keys.h"

#include "llvm/ADT/StringRef.h"

#include <bit>

namespace spirnir {
namespace {

constexpr TargetKey kKeys[] = {
#define SPIRNIR_TARGET_OPTION(field, key, kind, initial, largest, description)                     \
  {key,         OptionKind::kind,                                                                  \
   initial,     largest,                                                                           \
   description, [](TargetOptions &options, uint32_t value) { options.field = value; }},
#include "target/Options.def"
};

/// Whether the widest operand of some instruction with the op has the size.
bool canBeWidest(AluOp op, unsigned bitSize) {
  return std::ranges::any_of(std::array{1U, 8U, 16U, 32U, 64U}, [&](unsigned shared) {
    return (sharedSizes(op) & shared) && widestBitSize(op, shared) == bitSize;
  });
}

bool resizes(AluOp op) {
  return has(op, AluTrait::Conversion) && info(op).result.kind == info(op).srcs[0].kind;
}

bool accepts(const TargetKey &key, uint32_t value) {
  switch (key.kind) {
  case OptionKind::Size: return value <= key.largest && (value & (value - 1)) == 0;
  case OptionKind::Sizes: return std::bit_floor(value) <= key.largest;
  default: return value <= key.largest;
  }
}

} // namespace

Target::Target() {
  for (size_t op = 0; op < std::size(EnumNames<AluOp>::all); ++op)
    if (spirnir::has(static_cast<AluOp>(op), AluTrait::Copy | AluTrait::Repack))
      sizes_[op] = kAllSizes;
  // The ops that a driver declares are its hardware's by nature.
  std::fill(sizes_.begin() + std::size(EnumNames<AluOp>::all), sizes_.end(), kAllSizes);
}

unsigned sharedSizes(AluOp op) {
  const AluInfo &entry = info(op);
  for (Operand src : std::span(entry.srcs, entry.numSrcs))
    if (src.bitSize == Operand::kShared)
      return 16 | 32 | 64 | (src.kind == Operand::Kind::Float ? 0 : 8) |
             (src.kind == Operand::Kind::Bits ? 1 : 0);
  return entry.result.bitSize;
}

unsigned widestBitSize(AluOp op, unsigned sharedSize) {
  const AluInfo &entry = info(op);
  unsigned widest = std::max<unsigned>(sharedSize, entry.result.bitSize);
  for (unsigned i = 0; i < entry.numSrcs; ++i)
    widest = std::max<unsigned>(widest, entry.srcs[i].bitSize);
  return widest;
}

bool keepsSize(AluOp op, unsigned sharedSize) {
  return resizes(op) && info(op).result.bitSize == sharedSize;
}

bool Target::runs(AluOp op, unsigned sharedSize) const {
  const AluInfo &entry = info(op);
  if (options_.wideBooleans) {
    if (op == AluOp::b2b1 || op == AluOp::b2b32)
      return true;
    op = narrowFormOf(op).value_or(op);
    bool hasBoolean =
        entry.result.kind == Operand::Kind::Bool || entry.srcs[0].kind == Operand::Kind::Bool;
    if (hasBoolean && !wideFormOf(op))
      return false;
    sharedSize = sharedSize == 1 ? 32 : sharedSize;
  }
  unsigned widest = widestBitSize(op, sharedSize);
  if (!has(op, widest))
    return false;
  if (sizes_[static_cast<size_t>(op)] == kAllSizes || resizes(op) ||
      entry.srcs[0].bitSize != Operand::kShared)
    return true;
  bool readsFloats = entry.srcs[0].kind == Operand::Kind::Float;
  return widest == sharedSize || has(readsFloats ? AluOp::fadd : AluOp::iadd, sharedSize);
}

std::string Target::describe() const {
  return name_.empty() ? "the target" : concat("the target '", name_, "'");
}

void Target::add(AluOp op, unsigned bitSize) {
  if (static_cast<size_t>(op) >= std::size(EnumNames<AluOp>::all))
    fail("there is no ALU op with the number ", static_cast<unsigned>(op));
  if (!std::has_single_bit(bitSize) || !(bitSize & kAllSizes))
    fail("the bit sizes are 1, 8, 16, 32 and 64, not ", bitSize);
  if (!canBeWidest(op, bitSize))
    fail("the widest of the result and sources of ", op, " never has ", counted(bitSize, "bit"));
  sizes_[static_cast<size_t>(op)] |= bitSize;
}

void Target::set(std::string_view key, uint32_t value) {
  const TargetKey &row = findTargetKey(key);
  if (!accepts(row, value))
    failTargetValue(row);
  row.store(options_, value);
}

std::span<const TargetKey> targetKeys() { return kKeys; }

const TargetKey &findTargetKey(std::string_view name) {
  std::vector<std::string_view> names = {"version", "name", "comment", "alu"};
  for (const TargetKey &key : kKeys) {
    if (key.name == name)
      return key;
    names.push_back(key.name);
    names.push_back(key.name.substr(0, key.name.find('.')));
  }
  fail("a target has no key '", name, "'", suggestName(name, names));
}

void failTargetValue(const TargetKey &key) {
  if (key.kind == OptionKind::Switch)
    fail("'", key.name, "' must be true or false");
  fail("'", key.name, "' must be ",
       key.kind == OptionKind::Count  ? "a whole number from 0 to "
       : key.kind == OptionKind::Size ? "0 or a power of two up to "
                                      : "a list of powers of two up to ",
       key.largest);
}

std::string suggestName(std::string_view wrong, std::span<const std::string_view> names) {
  unsigned least = 3;
  std::string_view nearest;
  for (std::string_view name : names) {
    unsigned distance = llvm::StringRef(name).edit_distance_insensitive(wrong, true, least);
    if (distance < least && name != wrong) {
      least = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : concat("; did you mean '", nearest, "'?");
}

void TargetDeleter::operator()(Target *target) const { delete target; }

TargetPtr createTarget(Diagnostics &diagnostics) {
  TargetPtr target;
  guarded(diagnostics, [&] { target.reset(new Target); });
  return target;
}

bool addTargetOp(Target &target, AluOp op, unsigned bitSize, Diagnostics &diagnostics) {
  return guarded(diagnostics, [&] { target.add(op, bitSize); });
}

bool targetHasOp(const Target &target, AluOp op, unsigned bitSize) {
  return std::has_single_bit(bitSize) && target.has(op, bitSize);
}

bool setTargetOption(Target &target, std::string_view key, uint32_t value,
                     Diagnostics &diagnostics) {
  return guarded(diagnostics, [&] { target.set(key, value); });
}

} // namespace spirnir
