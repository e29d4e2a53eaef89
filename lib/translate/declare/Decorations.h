// Whoever reads the decorations of an ID asks about each one here first. Decorations.def has the
// answers.
#pragma once

#include "spirnir/Type.h"
#include "translate/scan/Module.h"

#include <array>

namespace spirnir::translator {

struct Context;

/// What a decoration stands on, a bit each.
namespace site {
enum Site : uint8_t {
  Type = 1,
  Member = 2,
  Constant = 4,
  Variable = 8,
  Function = 16,
  Parameter = 32,
  Result = 64, ///< Of an instruction in a block.
};
inline constexpr unsigned Memory = Variable | Member | Parameter | Result; // NOLINT(*-naming)
inline constexpr unsigned Anywhere = Result * 2 - 1;                       // NOLINT(*-naming)

/// Where a decoration may stand; nowhere if it is not supported.
constexpr unsigned whereAllowed(spv::Decoration kind) {
  switch (kind) {
#define SPIRNIR_DECORATION(name, effect, sites)                                                    \
  case spv::Decoration::name: return sites;
#include "translate/declare/Decorations.def"
  default: return 0;
  }
}

/// Where it is read.
constexpr unsigned whereUsed(spv::Decoration kind) {
  enum { None, Used };
  switch (kind) {
#define SPIRNIR_DECORATION(name, effect, sites)                                                    \
  case spv::Decoration::name: return (effect) == Used ? unsigned{sites} : 0;
#include "translate/declare/Decorations.def"
  default: return 0;
  }
}
} // namespace site

/// For the core decorations, by number: where each is used and needs no capability.
inline constexpr auto kPlainSites = [] {
  std::array<uint8_t, 64> sites{};
  for (uint32_t number = 0; number < sites.size(); ++number)
    if (auto kind = static_cast<spv::Decoration>(number); !spv::needsCapability(kind))
      sites[number] = static_cast<uint8_t>(site::whereUsed(kind));
  return sites;
}();

/// The part of applies() that may fail or warn.
bool examineDecoration(Context &ctx, const Decoration &decoration, site::Site where);

/// Whether the decoration means something where it stands. If not, it has been dealt with.
inline bool applies(Context &ctx, const Decoration &decoration, site::Site where) {
  bool isUsual = decoration.number < kPlainSites.size() &&
                 (kPlainSites[decoration.number] & where) &&
                 (decoration.member == kNone || where == site::Member);
  return isUsual || examineDecoration(ctx, decoration, where);
}

/// For an ID whose decorations are looked up one by one, or not at all.
void checkDecorations(Context &ctx, uint32_t id, site::Site where);

/// What an access must honour, and what it may rely on. Where two pointers meet, their duties unite
/// and their promises intersect.
inline constexpr Flags<Access> kDuties =
    Access::Coherent | Access::Volatile | Access::Aliased | Access::NonUniform;
inline constexpr Flags<Access> kPromises =
    Access::Restrict | Access::NonWritable | Access::NonReadable;

/// The decorations that variables and members have in common.
struct Qualifiers {
  InterfaceInfo io;
  Flags<Access> access;
  bool relaxedPrecision = false;

  /// Does nothing for a decoration of another kind.
  void read(const Decoration &decoration);
};

/// For a number that is kNone at first. Two different values would leave the meaning open.
void setOnce(uint32_t &field, const Decoration &decoration);

} // namespace spirnir::translator
