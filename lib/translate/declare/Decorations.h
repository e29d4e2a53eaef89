// Whoever reads the decorations of an ID asks about each one here first. Decorations.def has the
// answers.
#pragma once

#include "spirnir/Type.h"
#include "translate/scan/Module.h"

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

/// Fails or warns, unless the decoration has no effect there.
void skipDecoration(Context &ctx, const Decoration &decoration, site::Site where);

/// Whether the decoration means something where it stands. If not, it has been dealt with.
inline bool applies(Context &ctx, const Decoration &decoration, site::Site where) {
  if ((site::whereUsed(decoration.kind()) & where) &&
      (decoration.member == kNone || where == site::Member)) [[likely]]
    return true;
  skipDecoration(ctx, decoration, where);
  return false;
}

/// For an ID whose decorations are looked up one by one, or not at all.
void checkDecorations(Context &ctx, uint32_t id, site::Site where);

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
