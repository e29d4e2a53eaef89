#include "interpret/Memory.h"

#include <algorithm>

namespace spirnir::interpret {

// The first window holds the null pointer.
uint64_t addressOfBuffer(size_t position) { return Memory::middleOf(position + 1); }

Memory::Memory(Job &job, Budget &budget, unsigned addressBits)
    : budget_(budget), undefinedByte_(job.undefinedByte),
      addressMask_(addressBits == 32 ? UINT32_MAX : ~kRobust),
      windowBits_(addressBits == 32 ? kSmallWindowBits : kWindowBits) {
  add({});
  for (Buffer &buffer : job.buffers) {
    const std::span<uint8_t> bytes = buffer.borrowed.data() ? buffer.borrowed : buffer.bytes;
    buffers_[{static_cast<uint32_t>(buffer.role), buffer.set, buffer.binding, buffer.element}] =
        add({.kind = Region::Kind::Buffer,
             .name = buffer.name,
             .size = bytes.size(),
             .buffer = bytes.data(),
             .isPayload = buffer.role == Buffer::Role::TaskPayload});
  }
}

Pointer Memory::add(Region region) {
  budget_.allocate(2 * sizeof(Region) + region.name.size());
  region.number = regions_.size();
  size_t numWindows = 1;
  if (windowBits_ == kWindowBits) {
    region.start = middleOf(region.number);
    if (region.start & kRobust)
      fail("the shader has too many variables and buffers to run");
  } else {
    region.start = (windows_.size() + 1) << windowBits_;
    region.size = region.size == Region::kElastic ? kLargestElastic : region.size;
    if (region.start + region.size > kEndOfSmallWindows)
      fail("the kernel's buffers and variables do not fit in 32-bit addresses");
    numWindows = (region.size >> windowBits_) + 3;
  }
  regions_.push_back(std::make_unique<Region>(std::move(region)));
  windows_.insert(windows_.end(), numWindows, regions_.back().get());
  return regions_.back()->start;
}

void Memory::setSize(Pointer start, uint64_t size) {
  if (windowBits_ != kWindowBits && size > kLargestElastic)
    fail(regionOf(start).name, " needs ", size, " bytes, and with 32-bit addresses has at most ",
         kLargestElastic);
  regionOf(start).size = size;
}

Pointer Memory::descriptor(uint32_t set, uint32_t binding, uint32_t element) {
  Pointer &start =
      buffers_[{static_cast<uint32_t>(Buffer::Role::Descriptor), set, binding, element}];
  if (!start)
    start =
        add({.name = concat("buffer at set ", set, ", binding ", binding, ", element ", element)});
  return start;
}

Pointer Memory::laterDescriptor(Pointer pointer, uint32_t elements) {
  budget_.step(buffers_.size());
  for (const auto &[key, start] : buffers_)
    if (auto [role, set, binding, element] = key;
        role == static_cast<uint32_t>(Buffer::Role::Descriptor) &&
        &regionOf(start) == &regionOf(pointer))
      return descriptor(set, binding, element + elements);
  fail("the pointer leads into no array of descriptors");
}

Pointer Memory::buffer(Buffer::Role role) {
  Pointer &start = buffers_[{static_cast<uint32_t>(role)}];
  if (start)
    return start;
  if (role == Buffer::Role::TaskPayload)
    return start = add({Region::Kind::Shared, "the task payload", Region::kElastic});
  return start = add({.name = role == Buffer::Role::PushConstants ? "push constants" : "heap"});
}

void Memory::startWorkgroup() {
  for (Region *region : touched_) {
    budget_.release(region->bytes.size());
    region->bytes = std::vector<uint8_t>();
  }
  touched_.clear();
}

uint64_t Memory::bytesAfter(Pointer pointer) const {
  const auto [region, offset] = locate(pointer);
  if (region.number == 0)
    fail(offset < 0 ? "the pointer is null" : "the address lies in no buffer");
  if (region.kind == Region::Kind::Missing)
    fail("the case gives no ", region.name);
  return offset < 0 ? 0 : region.size - std::min<uint64_t>(region.size, offset);
}

std::string Memory::describeStray(Place place, uint64_t count) {
  const auto [region, offset] = place;
  return concat("out of bounds: ", count, " bytes at offset ", offset, " of ", region.name,
                region.size == Region::kElastic ? "" : concat(", which has ", region.size));
}

bool Memory::stray(Pointer pointer, uint64_t count) const {
  bytesAfter(pointer);
  if (!(pointer & kRobust))
    failWith(describeStray(locate(pointer), count));
  return false;
}

uint8_t *Memory::touch(Place place, uint64_t count) {
  std::vector<uint8_t> &bytes = place.region.bytes;
  if (uint64_t end = place.offset + count; end > bytes.size()) {
    budget_.allocate(end - bytes.size());
    if (bytes.empty() && place.region.kind == Region::Kind::Shared)
      touched_.push_back(&place.region);
    bytes.resize(end, undefinedByte_);
  }
  return bytes.data() + place.offset;
}

} // namespace spirnir::interpret
