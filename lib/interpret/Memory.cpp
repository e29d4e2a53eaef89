#include "interpret/Memory.h"

#include <algorithm>

namespace spirnir::interpret {
namespace {

constexpr unsigned kWindowBits = 40;
constexpr int64_t kHalfWindow = int64_t{1} << (kWindowBits - 1);
constexpr Pointer kInWindow = (Pointer{1} << kWindowBits) - 1;

Pointer startOf(size_t region) { return (Pointer{region} << kWindowBits) + kHalfWindow; }

} // namespace

// The first window holds the null pointer.
uint64_t addressOfBuffer(size_t position) { return startOf(position + 1); }

Memory::Memory(Job &job, Budget &budget) : budget_(budget), undefinedByte_(job.undefinedByte) {
  add({});
  for (Buffer &buffer : job.buffers)
    buffers_[{static_cast<uint32_t>(buffer.role), buffer.set, buffer.binding, buffer.element}] =
        add({.kind = Region::Kind::Buffer,
             .name = buffer.name,
             .size = buffer.bytes.size(),
             .buffer = &buffer.bytes});
}

Pointer Memory::add(Region region) {
  budget_.allocate(2 * sizeof(Region) + region.name.size());
  if (startOf(regions_.size()) & kRobust)
    fail("the shader has too many variables and buffers to run");
  regions_.push_back(std::move(region));
  return startOf(regions_.size() - 1);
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
        numberOfRegion(start) == numberOfRegion(pointer))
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
    for (const std::vector<uint8_t> &copy : region->copies)
      budget_.release(sizeof(copy) + copy.size());
    region->copies = decltype(region->copies)();
  }
  touched_.clear();
}

Region &Memory::regionOf(Pointer pointer) {
  size_t index = numberOfRegion(pointer);
  return regions_[index < regions_.size() ? index : 0];
}

uint32_t Memory::numberOfRegion(Pointer pointer) { return (pointer & ~kRobust) >> kWindowBits; }

Pointer Memory::startOfRegion(uint32_t number) {
  return startOf(number < (kRobust >> kWindowBits) ? number : 0);
}

int64_t Memory::offsetOf(Pointer pointer) {
  return static_cast<int64_t>(pointer & kInWindow) - kHalfWindow;
}

Pointer Memory::advance(Pointer pointer, int64_t count, uint64_t stride) {
  __int128_t offset = (pointer & kInWindow) + __int128_t{count} * std::min(stride, kInWindow);
  return (pointer & ~kInWindow) |
         static_cast<Pointer>(std::clamp<__int128_t>(offset, 0, kInWindow));
}

uint64_t Memory::bytesAfter(Pointer pointer) {
  const Region &region = regionOf(pointer);
  if (&region == &regions_.front())
    fail(pointer < kHalfWindow ? "the pointer is null" : "the address lies in no buffer");
  if (region.kind == Region::Kind::Missing)
    fail("the case gives no ", region.name);
  int64_t offset = offsetOf(pointer);
  return offset < 0 ? 0 : region.size - std::min<uint64_t>(region.size, offset);
}

bool Memory::inBounds(Pointer pointer, uint64_t count) {
  if (count <= bytesAfter(pointer))
    return true;
  const Region &region = regionOf(pointer);
  if (!(pointer & kRobust))
    fail("out of bounds: ", count, " bytes at offset ", offsetOf(pointer), " of ", region.name,
         region.size == Region::kElastic ? "" : concat(", which has ", region.size));
  return false;
}

std::span<uint8_t> Memory::bytes(Pointer pointer, uint64_t count, uint32_t invocation) {
  if (count == 0 || !inBounds(pointer, count))
    return {};
  Region &region = regionOf(pointer);
  auto offset = static_cast<uint64_t>(offsetOf(pointer));
  if (region.buffer)
    return {region.buffer->data() + offset, count};

  size_t owner = region.kind == Region::Kind::Private ? invocation : 0;
  if (region.copies.empty())
    touched_.push_back(&region);
  if (owner >= region.copies.size()) {
    budget_.allocate(owner + 1 - region.copies.size(), sizeof(region.copies[0]));
    region.copies.resize(owner + 1);
  }
  std::vector<uint8_t> &copy = region.copies[owner];
  if (uint64_t end = offset + count; end > copy.size()) {
    budget_.allocate(end - copy.size());
    copy.resize(end, undefinedByte_);
  }
  return {copy.data() + offset, count};
}

} // namespace spirnir::interpret
