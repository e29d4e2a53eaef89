// lower_io: loads, stores and interpolations of inputs and outputs become intrinsics that name a
// slot. Each reaches one slot only, and constant indices are folded into its base.
#include "analysis/info/Varyings.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/Rewrite.h"
#include "support/Failure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace spirnir {
namespace {

using enum Intrinsic;

/// Of a distance that combine_clip_cull_distances has placed: which component of the combined array
/// it is. Empty for any other varying.
std::optional<uint32_t> combinedPosition(const Varying &varying) {
  uint32_t start = varying.variable->io().location;
  return isDistance(varying.variable) && start != kNone ? std::optional(start + varying.io.location)
                                                        : std::nullopt;
}

/// Its first slot, in the numbering of its kind.
uint32_t positionOf(const Varying &varying) {
  std::optional<uint32_t> combined = combinedPosition(varying);
  return combined ? *combined / 4 : varying.io.location;
}

/// Numbers the slots of the inputs, and those of the outputs, in order and with no gaps between
/// variables. Variables that share a slot share its number.
class DriverLocations {
public:
  DriverLocations(Shader &shader, VaryingLayout &layout, Arena &scratch)
      : shifts_(scratch.filled<uint32_t>(shader.numVariables())) {
    ArenaVector<Extent> extents(scratch);
    std::span<bool> seen = scratch.filled<bool>(shader.numVariables());
    rewriteInstrs(shader, [&](Builder &, const Instr *instr) {
      const auto *deref = dyn_cast<DerefInstr>(instr);
      if (deref && deref->derefKind() == DerefKind::Var &&
          (deref->mode() == Mode::ShaderIn || deref->mode() == Mode::ShaderOut) &&
          !std::exchange(seen[deref->variable()->index()], true))
        extents.push(extentOf(deref->variable(), shader.stage(), layout));
      return false;
    });
    std::ranges::sort(extents, {}, [](const Extent &e) { return std::pair(e.space, e.first); });
    number(extents.from(0));
  }

  uint32_t of(const Varying &varying) const {
    return positionOf(varying) + shifts_[varying.variable->index()];
  }

private:
  /// Locations can overlap only within one.
  struct Space {
    Mode mode;
    Slot::Kind kind;
    BuiltIn builtIn;
    uint8_t dualSourceIndex;
    auto operator<=>(const Space &) const = default;
  };
  struct Extent {
    Space space;
    uint32_t first, end;
    const Variable *variable;
  };

  static Extent extentOf(const Variable *variable, Stage stage, VaryingLayout &layout) {
    const InterfaceInfo &io = variable->io();
    Extent extent{
        {variable->mode(), variable->slot(stage).kind, io.builtIn, io.index}, kNone, 0, variable};
    for (const Varying &leaf : layout.leaves(Varying::of(variable, stage))) {
      if (combinedPosition(leaf))
        extent.space.builtIn = BuiltIn::ClipDistance;
      extent.first = std::min(extent.first, positionOf(leaf));
      extent.end = std::max(extent.end, positionOf(leaf) + layout.numLocations(leaf));
    }
    extent.first = std::min(extent.first, extent.end);
    return extent;
  }

  void number(std::span<const Extent> sorted) {
    uint32_t next = 0, shift = 0;
    const Extent *previous = nullptr;
    for (const Extent &extent : sorted) {
      if (previous && previous->space.mode != extent.space.mode)
        next = 0;
      if (!previous || previous->space != extent.space || extent.first >= next - shift)
        shift = next - extent.first;
      shifts_[extent.variable->index()] = shift;
      next = std::max(next, extent.end + shift);
      previous = &extent;
    }
  }

  std::span<uint32_t> shifts_; ///< From a location to its number, modulo 2^32.
};

/// What a deref of an input or output stands for.
struct Place {
  Varying varying;            ///< With each dynamic index taken as zero.
  bool needsVertex = false;   ///< It is still the whole array of vertices or primitives.
  Instr *vertex = nullptr;    ///< Or primitive.
  Instr *offset = nullptr;    ///< In slots.
  uint32_t reach = 0;         ///< The largest that the offset can be.
  Instr *component = nullptr; ///< Of the vector that the varying is.
};

class IoLowering {
public:
  IoLowering(Shader &shader, LoweringCallbacks *callbacks)
      : scratch_(shader.limits().memoryBytes), layout_(shader, scratch_),
        locations_(shader, layout_, scratch_),
        accesses_(shader, Mode::ShaderIn | Mode::ShaderOut, scratch_, isAccessOrInterpolation),
        builder_(*shader.entryPoint()), callbacks_(callbacks), stage_(shader.stage()) {}

  bool run(Function &function) {
    builder_ = Builder(function);
    InstrTable<Place> places(function, scratch_);
    rewriteInstrs(function, [&](Builder &, Instr *instr) {
      builder_.setCursorBefore(instr);
      const Place *place = instr->numSrcs() ? places.find(instr->src(0)) : nullptr;
      auto *deref = dyn_cast<DerefInstr>(instr);
      if (place && deref)
        places.add(deref, step(*place, deref));
      else if (place)
        replaceInstr(instr, lowerAccess(cast<IntrinsicInstr>(instr), *place));
      else if (deref && startsChain(deref))
        places.add(deref,
                   {Varying::of(deref->variable(), stage_), deref->variable()->isArrayed(stage_)});
      return false;
    });
    return places.eraseUnused();
  }

private:
  bool startsChain(const DerefInstr *deref) const {
    return deref->derefKind() == DerefKind::Var && !accesses_.escapes(deref->variable()) &&
           (deref->mode() == Mode::ShaderIn || deref->mode() == Mode::ShaderOut);
  }

  Place step(Place place, const DerefInstr *deref) {
    const Type *type = place.varying.type;
    if (deref->derefKind() == DerefKind::Struct) {
      place.varying = layout_.child(place.varying, deref->member());
    } else if (std::exchange(place.needsVertex, false)) {
      place.vertex = arrayIndexAs(builder_, deref);
    } else if (type->is(TypeKind::Vector)) {
      place.component = deref->arrayIndex();
    } else if (const auto *known = dyn_cast<LoadConstInstr>(deref->arrayIndex());
               known && known->value() < type->length()) {
      place.varying = layout_.child(place.varying, known->value());
    } else {
      place.varying = layout_.child(place.varying, 0);
      uint32_t stride = layout_.numLocations(place.varying);
      place.offset = addScaled(builder_, place.offset, arrayIndexAs(builder_, deref), stride);
      place.reach += (type->length() - 1) * stride;
    }
    return place;
  }

  Instr *lowerAccess(const IntrinsicInstr *access, const Place &place) {
    if (access->op() != store_deref) {
      Instr *value = load(access, place);
      return place.component ? builder_.extractComponent(value, place.component) : value;
    }
    if (place.component)
      storeComponent(access, place);
    else
      store(access, place, access->src(1), access->attr(Attr::WriteMask));
    return nullptr;
  }

  /// The components of a vector that lie in one slot.
  struct Piece {
    unsigned first, count, slot, component;
  };
  llvm::SmallVector<Piece, 2> piecesOf(const Varying &varying) const {
    unsigned count = varying.type->numComponents();
    if (varying.type->numLocations() == 1)
      return {{0, count, 0, varying.io.component}};
    if (layout_.numLocations(varying) == 1)
      return {{0, 2, 0, 0}, {2, count - 2, 0, 4}};
    return {{0, 2, 0, 0}, {2, count - 2, 1, 0}};
  }

  Instr *load(const IntrinsicInstr *access, const Place &place) {
    auto [op, source] = chooseLoad(access, place);
    llvm::SmallVector<AluSrc, 4> components;
    for (Piece piece : piecesOf(place.varying)) {
      Instr *value = build(op, {source}, access, place, piece);
      for (unsigned i = 0; i < piece.count; ++i)
        components.push_back(channel(value, i));
    }
    return builder_.vec(components);
  }

  /// The intrinsic, and the source before its offset if it has one.
  std::pair<Intrinsic, Instr *> chooseLoad(const IntrinsicInstr *access, const Place &place) {
    const InterfaceInfo &io = place.varying.io;
    bool perPrimitive = io.flags.has(IoFlag::PerPrimitive);
    if (place.varying.variable->mode() == Mode::ShaderOut) {
      Intrinsic arrayed = perPrimitive ? load_per_primitive_output : load_per_vertex_output;
      return {place.vertex ? arrayed : load_output, place.vertex};
    }
    if (place.vertex)
      return {stage_ == Stage::Fragment ? load_input_vertex : load_per_vertex_input, place.vertex};
    if (access->op() == interp_deref_at_vertex)
      return {load_input_vertex, access->src(1)};
    if (perPrimitive)
      return {load_per_primitive_input, nullptr};
    if (stage_ != Stage::Fragment || io.interpolation == Interpolation::Flat ||
        place.varying.type->scalarKind() != ScalarKind::Float)
      return {load_input, nullptr};
    return {load_interpolated_input, buildWeights(builder_, access, io.flags, io.interpolation)};
  }

  void store(const IntrinsicInstr *access, const Place &place, AluSrc value, uint32_t mask) {
    Intrinsic arrayed = place.varying.io.flags.has(IoFlag::PerPrimitive)
                            ? store_per_primitive_output
                            : store_per_vertex_output;
    for (Piece piece : piecesOf(place.varying)) {
      uint32_t pieceMask = mask >> piece.first & ((1U << piece.count) - 1);
      if (pieceMask == 0)
        continue;
      Swizzle lanes;
      for (unsigned i = 0; i < piece.count; ++i)
        lanes.set(i, value.swizzle[piece.first + i]);
      Instr *part = builder_.materialize({value.value, lanes, piece.count});
      build(place.vertex ? arrayed : store_output, {part, place.vertex}, access, place, piece)
          ->setAttr(Attr::WriteMask, pieceMask);
    }
  }

  /// Other invocations may write the other components, so those are never written back.
  void storeComponent(const IntrinsicInstr *access, const Place &place) {
    const auto *known = dyn_cast<LoadConstInstr>(place.component);
    for (unsigned i = 0; i < place.varying.type->numComponents(); ++i) {
      if (!known) {
        Instr *lane = builder_.immInt(i, place.component->bitSize());
        If *chosen = builder_.pushIf(builder_.ieq(place.component, lane));
        store(access, place, access->src(1), 1U << i);
        builder_.pop(chosen);
      } else if (known->value() == i) {
        store(access, place, access->src(1), 1U << i);
      }
    }
  }

  /// Its sources are those given that are not null, then the offset.
  IntrinsicInstr *build(Intrinsic op, llvm::SmallVector<Instr *, 3> srcs,
                        const IntrinsicInstr *access, const Place &place, Piece piece) {
    llvm::erase(srcs, nullptr);
    srcs.push_back(place.offset ? place.offset : builder_.immInt(0));
    IntrinsicInstr *instr =
        builder_.intrinsic(op, srcs, {}, access->bitSize(), access->hasResult() ? piece.count : 0);
    const Varying &varying = place.varying;
    inherit(instr, access);
    if (varying.variable->relaxedPrecision())
      instr->setFlags(instr->flags() | InstrFlag::RelaxedPrecision);
    instr->setAttr(Attr::Base, driverLocation(varying) + piece.slot);
    instr->setAttr(Attr::Range, place.reach + 1);
    std::optional<uint32_t> combined = combinedPosition(varying);
    if (combined && place.offset)
      fail("the distances in \"", varying.variable->name(),
           "\" are combined, so no dynamic index can reach them");
    instr->setAttr(Attr::Component, combined ? *combined % 4 : piece.component);
    instr->setAttr(Attr::TexelKind, AttrValue(varying.type->scalarKind()).word);
    instr->setAttr(Attr::BuiltIn, AttrValue(varying.io.builtIn).word);
    instr->setAttr(Attr::Location, varying.io.location + piece.slot);
    instr->setAttr(Attr::IoFlags, varying.io.flags.bits());
    instr->setAttr(Attr::DualSourceIndex, varying.io.index);
    return instr;
  }

  uint32_t driverLocation(const Varying &varying) const {
    Slot slot = varying.slot(stage_);
    if (combinedPosition(varying))
      slot.index = static_cast<uint32_t>(BuiltIn::ClipDistance);
    uint32_t chosen = callbacks_ ? callbacks_->driverLocation(*varying.variable, slot) : kNone;
    if (chosen == kNone)
      return locations_.of(varying);
    return varying.io.builtIn == BuiltIn::None ? chosen : chosen + positionOf(varying);
  }

  Scratch<> scratch_;
  VaryingLayout layout_;
  DriverLocations locations_;
  VariableAccesses accesses_;
  Builder builder_;
  LoweringCallbacks *callbacks_;
  Stage stage_;
};

} // namespace

bool lowerIo(Shader &shader, const LoweringOptions &options) {
  bool progress = lowerVariableInitializers(shader);
  progress |= lowerVarCopies(shader);
  IoLowering lowering(shader, options.callbacks);
  return lowerFunctions(shader, [&](Function &function) { return lowering.run(function); }) ||
         progress;
}

} // namespace spirnir
