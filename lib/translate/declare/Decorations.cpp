#include "translate/declare/Decorations.h"
#include "translate/Context.h"

namespace spirnir::translator {
namespace {

BuiltIn builtInOf(const Decoration &decoration) {
  auto builtIn = static_cast<spv::BuiltIn>(decoration.operand());
  switch (builtIn) {
#define SPIRNIR_BUILT_IN(id, ...)                                                                  \
  case spv::BuiltIn::id: return BuiltIn::id;
#include "spirnir/BuiltIns.def"
  case spv::BuiltIn::HitTNV: return BuiltIn::RayTmaxKHR;
  default: failAt(decoration.inst, "the built-in ", spv::describe(builtIn), " is not supported");
  }
}

inline uint32_t operandUpTo(const Decoration &decoration, uint32_t largest) {
  if (decoration.operand() > largest)
    failAt(decoration.inst, spv::name(decoration.kind()), " must be at most ", largest, ", not ",
           decoration.operand());
  return decoration.operand();
}

/// Two different values would leave the meaning open.
template <class T> void setOnceTo(T &field, T value, const Decoration &decoration, T unset = T()) {
  if (field != unset && field != value)
    failAt(decoration.inst, spv::name(decoration.kind()), " is given as both ", value, " and ",
           field);
  field = value;
}

const char *describeSite(site::Site where) {
  constexpr const char *kByBit[] = {"a type",
                                    "a member",
                                    "a constant",
                                    "a variable",
                                    "a function",
                                    "a parameter",
                                    "the result of an instruction"};
  return kByBit[std::countr_zero(unsigned{where})];
}

} // namespace

bool examineDecoration(Context &ctx, const Decoration &decoration, site::Site where) {
  if (decoration.member != kNone && where != site::Member)
    failAt(decoration.inst, "only a struct type has members");
  spv::Decoration kind = decoration.kind();
  unsigned allowed = site::whereAllowed(kind);
  if (allowed & where) {
    ctx.capabilities.use(kind);
    return site::whereUsed(kind) & where;
  }
  if (spv::name(kind).empty())
    ctx.warn(decoration.inst, "the decoration ", decoration.number, " on ",
             ctx.describe(decoration.inst[0]), " is unknown, and is ignored");
  else if (!allowed)
    failAt(decoration.inst, "the decoration ", spv::name(kind), " is not supported");
  else
    ctx.warn(decoration.inst, spv::name(kind), " on ",
             where == site::Member ? concat("member ", decoration.member, " of ") : "",
             ctx.describe(decoration.inst[0]), " is ignored: ", describeSite(where),
             " cannot have it");
  return false;
}

void checkDecorations(Context &ctx, uint32_t id, site::Site where) {
  for (const Decoration *at = ctx.module.decorations(id); at; at = at->next)
    applies(ctx, *at, where);
}

void setOnce(uint32_t &field, const Decoration &decoration) {
  setOnceTo(field, operandUpTo(decoration, kNone - 1), decoration, kNone);
}

void Qualifiers::read(const Decoration &decoration) {
  using enum spv::Decoration;
  switch (decoration.kind()) {
  case RelaxedPrecision: relaxedPrecision = true; break;
  case Coherent: access |= Access::Coherent; break;
  case Volatile: access |= Access::Volatile; break;
  case Restrict: access |= Access::Restrict; break;
  case Aliased: access |= Access::Aliased; break;
  case NonWritable: access |= Access::NonWritable; break;
  case NonReadable: access |= Access::NonReadable; break;
  case BuiltIn: setOnceTo(io.builtIn, builtInOf(decoration), decoration); break;
  case Location: setOnce(io.location, decoration); break;
  case Offset: setOnce(io.xfbOffset, decoration); break;
  case XfbBuffer: setOnce(io.xfbBuffer, decoration); break;
  case XfbStride: setOnce(io.xfbStride, decoration); break;
  case Component:
    setOnceTo(io.component, static_cast<uint8_t>(operandUpTo(decoration, 3)), decoration);
    break;
  case Index: io.index = static_cast<uint8_t>(operandUpTo(decoration, 1)); break;
  case Stream: io.stream = static_cast<uint8_t>(operandUpTo(decoration, UINT8_MAX)); break;
  case Flat: io.interpolation = Interpolation::Flat; break;
  case NoPerspective:
    if (io.interpolation == Interpolation::Smooth)
      io.interpolation = Interpolation::NoPerspective;
    break;
  case ExplicitInterpAMD: io.interpolation = Interpolation::Explicit; break;
  case Centroid: io.flags |= IoFlag::Centroid; break;
  case Sample: io.flags |= IoFlag::Sample; break;
  case Patch: io.flags |= IoFlag::Patch; break;
  case Invariant: io.flags |= IoFlag::Invariant; break;
  case PerPrimitiveEXT: io.flags |= IoFlag::PerPrimitive; break;
  case PerVertexKHR: io.flags |= IoFlag::PerVertex; break;
  case OverrideCoverageNV: io.flags |= IoFlag::OverrideCoverage; break;
  case SecondaryViewportRelativeNV:
    if (decoration.member != kNone)
      failAt(decoration.inst, "SecondaryViewportRelativeNV is not supported on a member");
    io.flags |= IoFlag::SecondaryViewportRelative;
    break;
  case ViewportRelativeNV: io.flags |= IoFlag::ViewportRelative; break;
  case PassthroughNV: io.flags |= IoFlag::Passthrough; break;
  case PerViewNV: io.flags |= IoFlag::PerView; break;
  default: break;
  }
}

} // namespace spirnir::translator
