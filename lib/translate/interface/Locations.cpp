// Checks that no two inputs or outputs share a component of a location. It never steps through a
// variable's locations, of which there may be billions.
#include "ir/OpenGl.h"
#include "translate/Context.h"

#include <algorithm>

namespace spirnir::translator {
namespace {

/// The locations and components that a variable takes.
struct Extent {
  /// Inputs, outputs, patch variables and second sources for blending are counted apart.
  uint32_t space;
  uint32_t first;
  uint32_t count;
  uint32_t owner;
  /// For its even and odd locations, which differ for a 64-bit vector of three components.
  uint8_t masks[2];

  uint64_t end() const { return uint64_t{first} + count; }
  auto order() const { return std::tuple(space, first, owner); }
};

/// One bit a 32-bit component, running on into the next location. A struct takes whole locations.
unsigned componentsOf(const Type *type, unsigned component) {
  type = type->withoutArrays();
  if (type->is(TypeKind::Matrix))
    type = type->element();
  if (!type->isValue())
    return 0xff;
  unsigned width = type->numComponents() * (type->bitSize() == 64 ? 2 : 1);
  unsigned mask = ((1U << width) - 1) << component;
  if (component && (component + width > 4 || (type->bitSize() == 64 && component % 2)))
    return 0;
  return width > 4 ? mask : mask | mask << 4;
}

/// The first location that two extents share a component of; `later` does not start earlier.
std::optional<uint32_t> firstShared(const Extent &earlier, const Extent &later) {
  for (uint64_t at = later.first;
       at < std::min({earlier.end(), later.end(), uint64_t{later.first} + 2}); ++at)
    if (earlier.masks[(at - earlier.first) % 2] & later.masks[(at - later.first) % 2])
      return static_cast<uint32_t>(at);
  return std::nullopt;
}

Extent extentOf(const Variable &variable, const Shader &shader, uint32_t owner) {
  const InterfaceInfo &io = variable.io();
  const Type *type = variable.slotType(shader.stage());
  bool output = variable.mode() == Mode::ShaderOut;
  unsigned mask = componentsOf(type, io.component);
  return {unsigned{output} << 2 | unsigned{io.flags.has(IoFlag::Patch)} << 1 | io.index,
          io.location,
          locationsOf(shader, variable, type),
          owner,
          {static_cast<uint8_t>(mask & 15), static_cast<uint8_t>(mask >> 4)}};
}

} // namespace

void Interface::takeLocations(const Declared &declared) {
  const Variable &variable = *declared.node->variable;
  const InterfaceInfo &io = variable.io();
  const Type *type = variable.slotType(ctx_.stage());
  if (io.component && !componentsOf(type, io.component))
    fail(describe(declared), " does not fit its location from Component ", io.component);
  bool output = variable.mode() == Mode::ShaderOut;
  uint32_t available = output ? ctx_.options.maxOutputLocations : ctx_.options.maxInputLocations;
  uint32_t count = locationsOf(ctx_.shader, variable, type);
  uint64_t end = uint64_t{io.location} + count;
  if (end > available)
    fail(describe(declared), " takes ", counted(count, "location"), " from Location ", io.location,
         ", and there are only ", available);
  uint64_t locations = end < 64 ? (uint64_t{1} << end) - (uint64_t{1} << io.location) : UINT64_MAX;
  mayOverlap_ |= (takenLocations_[output] & locations) != 0;
  takenLocations_[output] |= locations;
}

void Interface::checkOverlap() {
  std::span<Extent> extents = ctx_.scratch.uninitialized<Extent>(located_.size());
  for (uint32_t i = 0; i < extents.size(); ++i)
    extents[i] = extentOf(*located_[i].node->variable, ctx_.shader, i);
  std::ranges::sort(extents, {}, &Extent::order);

  // Extents that reach a location without overlapping have different components there, so only a
  // few are ever open at once.
  ArenaVector<const Extent *> open(ctx_.scratch);
  for (const Extent &extent : extents) {
    size_t kept = 0;
    for (const Extent *earlier : open) {
      if (earlier->space != extent.space || earlier->end() <= extent.first)
        continue;
      if (std::optional<uint32_t> shared = firstShared(*earlier, extent)) {
        const VariableNode &node = *located_[extent.owner].node;
        std::string both =
            concat(describe(located_[earlier->owner]), " and ", describe(located_[extent.owner]),
                   " overlap at location ", *shared, ": the first takes ",
                   counted(earlier->count, "location"), " from Location ", earlier->first);
        // OpenGL lets vertex inputs alias, and its drivers capture outputs that do.
        if (!isForOpenGl(ctx_.shader))
          failAt(node.offset, both);
        return ctx_.warn(node.offset, both);
      }
      open[kept++] = earlier;
    }
    open.truncate(kept);
    open.push(&extent);
  }
}

} // namespace spirnir::translator
