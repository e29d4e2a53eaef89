#include "analysis/info/Varyings.h"
#include "ir/BuiltIns.h"
#include "ir/Descriptors.h"
#include "ir/Walks.h"
#include "support/Failure.h"

namespace spirnir {

Varying Varying::of(const Variable *variable, Stage stage) {
  Varying varying{variable, variable->slotType(stage), variable->io()};
  if (varying.io.builtIn != BuiltIn::None)
    varying.io.location = varying.io.component = 0;
  if (stage == Stage::Mesh && has(varying.io.builtIn, BuiltInTrait::PerPrimitive))
    varying.io.flags |= IoFlag::PerPrimitive;
  return varying;
}

Slot Varying::slot(Stage stage) const {
  Slot slot = variable->slot(stage);
  if (io.builtIn == BuiltIn::None)
    slot.index = io.location;
  return slot;
}

uint32_t componentMask(unsigned bitSize, uint32_t vectorMask, unsigned first) {
  uint32_t mask = 0;
  for (unsigned i = 0; i < 4; ++i)
    if (vectorMask >> i & 1)
      mask |= bitSize == 64 ? 3U << 2 * i : 1U << i;
  return mask << first % 4 & 0xff;
}

VaryingLayout::MemberLocation VaryingLayout::locate(const Type *type, uint32_t member) {
  const MemberLocation *&locations = members_[type];
  if (!locations) {
    std::span<MemberLocation> all = scratch_.uninitialized<MemberLocation>(type->length());
    MemberLocation next{0, false};
    for (uint32_t i = 0; i < type->length(); ++i) {
      if (const InterfaceInfo *io = type->members()[i].io; io && io->location != kNone)
        next = {io->location, true};
      all[i] = next;
      next.value += type->child(i)->numLocations();
    }
    locations = all.data();
  }
  return locations[member];
}

Varying VaryingLayout::member(const Varying &parent, uint32_t index) {
  Varying part = parent;
  InterfaceInfo &io = part.io;
  part.type = parent.type->child(index);
  MemberLocation location = locate(parent.type, index);
  io.location = location.value + (location.absolute ? parent.locationShift : parent.io.location);
  if (io.xfbOffset != kNone)
    io.xfbOffset += memory_.memberOffset(parent.type, index);
  const InterfaceInfo *own = parent.type->members()[index].io;
  if (!own)
    return part;
  io.flags |= own->flags;
  io.component = own->component % 4;
  io.stream = own->stream ? own->stream : io.stream;
  if (own->interpolation != Interpolation::Smooth)
    io.interpolation = own->interpolation;
  for (auto field :
       {&InterfaceInfo::xfbOffset, &InterfaceInfo::xfbStride, &InterfaceInfo::xfbBuffer})
    if (own->*field != kNone)
      io.*field = own->*field;
  return part;
}

Varying VaryingLayout::child(const Varying &parent, uint32_t index) {
  if (parent.type->is(TypeKind::Struct))
    return member(parent, index);
  Varying part = parent;
  part.type = parent.type->element();
  part.io.location += index * numLocations(part);
  part.locationShift += index * numLocations(part);
  // Each block of an array is captured in a buffer of its own.
  if (part.type->withoutArrays()->isBlock())
    part.bufferShift += index * countDescriptors(part.type);
  else if (part.io.xfbOffset != kNone)
    part.io.xfbOffset += index * memory_.stride(parent.type);
  return part;
}

void VaryingLayout::spend(uint64_t parts) {
  spent_ += parts;
  if (spent_ > limit_)
    failLimit("the number of parts of inputs and outputs", "aggregate-elements", limit_);
}

std::span<const Varying> VaryingLayout::leaves(const Varying &whole) {
  leaves_.clear();
  auto enter = [&](const Varying &part) {
    if (!part.type->isAggregate()) {
      leaves_.push(part);
      return kLeaf;
    }
    spend(part.type->length());
    return part.type->length();
  };
  walkLeaves(whole, enter, [&](const Varying &part, uint32_t index) { return child(part, index); });
  return leaves_.from(0);
}

} // namespace spirnir
