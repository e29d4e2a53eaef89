// Memory is a set of regions: the job's buffers, and one for each variable. Each lies in the middle
// of a window of addresses of its own, so a pointer that strays still says where it came from.
// Where addresses have 32 bits, a region takes as many small windows as it needs, and one either
// side.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Interpreter.h"

#include <algorithm>

namespace spirnir::interpret {

using Pointer = uint64_t;

struct Region {
  enum class Kind : uint8_t {
    Buffer,      ///< One of the job's.
    Static,      ///< One copy for the whole run.
    Shared,      ///< One copy for the workgroup.
    Private,     ///< One copy for each invocation, all at the same address. The waves hold them.
    Interface,   ///< An input or output variable, whose scalars are ports.
    Descriptors, ///< An array of buffers: an offset counts elements.
    Missing,     ///< What the shader may point at, but the job does not give.
  };
  /// The size of a region that grows as it is used.
  static constexpr uint64_t kElastic = UINT64_MAX;

  Kind kind = Kind::Missing;
  std::string name;
  uint64_t size = 0;
  const Variable *variable = nullptr;
  uint8_t *buffer = nullptr;
  /// Of a small private region. A wave makes room for any other when it is first touched.
  uint32_t firstRow = kNone;
  bool isPayload = false;

  Pointer start = 0;
  uint32_t number = 0;
  /// Of a static or shared region, as far as it has been touched.
  std::vector<uint8_t> bytes;

  bool isPerInvocation() const { return kind == Kind::Private || kind == Kind::Interface; }
};

/// Where a pointer leads.
struct Place {
  Region &region;
  int64_t offset;
};

class Memory {
public:
  /// Set in a pointer through which an access out of bounds reads zero and writes nothing.
  static constexpr Pointer kRobust = Pointer{1} << 63;

  Memory(Job &job, Budget &budget, unsigned addressBits);

  Pointer add(Region region);
  /// The start of a buffer, or of a Missing region.
  Pointer descriptor(uint32_t set, uint32_t binding, uint32_t element);
  /// The descriptor some elements after the one that the pointer leads into.
  Pointer laterDescriptor(Pointer pointer, uint32_t elements);
  Pointer buffer(Buffer::Role role);
  /// Forgets what shared regions hold.
  void startWorkgroup();

  /// A Missing region for a pointer into none.
  Region &regionOf(Pointer pointer) const {
    const size_t window = (pointer & addressMask_) >> windowBits_;
    return *windows_[window < windows_.size() ? window : 0];
  }
  Place locate(Pointer pointer) const {
    Region &region = regionOf(pointer);
    return {region, static_cast<int64_t>((pointer & addressMask_) - region.start)};
  }
  /// Gives an elastic region its size.
  void setSize(Pointer start, uint64_t size);
  /// Of the buffer at a position in Job::buffers.
  Pointer startOfBuffer(size_t position) const { return startOfRegion(position + 1); }
  Pointer startOfRegion(uint64_t number) const {
    return regions_[number < regions_.size() ? number : 0]->start;
  }
  /// Stops at the edge of the window, so it never reaches another region.
  static Pointer advance(Pointer pointer, int64_t count, uint64_t stride = 1) {
    __int128_t offset = (pointer & kInWindow) + __int128_t{count} * std::min(stride, kInWindow);
    return (pointer & ~kInWindow) |
           static_cast<Pointer>(std::clamp<__int128_t>(offset, 0, kInWindow));
  }
  /// How many bytes its region has from the pointer on. Fails for a Missing one.
  uint64_t bytesAfter(Pointer pointer) const;

  /// Fails unless the bytes lie within the region; but gives false for a robust pointer.
  bool inBounds(Pointer pointer, Place place, uint64_t count) const {
    const auto offset = static_cast<uint64_t>(place.offset);
    return (place.offset >= 0 && offset + count <= place.region.size) || stray(pointer, count);
  }
  static std::string describeStray(Place place, uint64_t count);
  /// Some bytes that are in bounds, of a buffer or of a static or shared region.
  uint8_t *bytes(Place place, uint64_t count) {
    return place.region.buffer ? place.region.buffer + place.offset : touch(place, count);
  }

private:
  friend uint64_t addressOfBuffer(size_t position);
  static constexpr unsigned kWindowBits = 40;
  static constexpr Pointer kInWindow = (Pointer{1} << kWindowBits) - 1;
  static constexpr unsigned kSmallWindowBits = 12;
  /// With small windows: what an elastic region may grow to, and where all must end.
  static constexpr uint64_t kLargestElastic = 1 << 24, kEndOfSmallWindows = 1 << 30;
  static Pointer middleOf(size_t window) { return (Pointer{window} * 2 + 1) << (kWindowBits - 1); }

  bool stray(Pointer pointer, uint64_t count) const;
  uint8_t *touch(Place place, uint64_t count);

  Budget &budget_;
  uint8_t undefinedByte_;
  Pointer addressMask_;
  unsigned windowBits_;
  std::vector<std::unique_ptr<Region>> regions_;
  std::vector<Region *> windows_;
  /// By role, set, binding and element.
  std::map<std::array<uint32_t, 4>, Pointer> buffers_;
  /// The shared regions that have bytes.
  std::vector<Region *> touched_;
};

} // namespace spirnir::interpret
