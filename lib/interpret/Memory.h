// Memory is a set of regions: the job's buffers, and one for each variable. Each lies in the middle
// of a window of addresses of its own, so a pointer that strays still says where it came from.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Interpreter.h"

#include <deque>

namespace spirnir::interpret {

using Pointer = uint64_t;

struct Region {
  enum class Kind : uint8_t {
    Buffer,      ///< One of the job's.
    Shared,      ///< One copy for the workgroup.
    Private,     ///< One copy for each invocation, all at the same address.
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
  std::vector<uint8_t> *buffer = nullptr;
  /// Each is filled when it is first touched.
  std::vector<std::vector<uint8_t>> copies;
};

class Memory {
public:
  /// Set in a pointer through which an access out of bounds reads zero and writes nothing.
  static constexpr Pointer kRobust = Pointer{1} << 63;

  Memory(Job &job, Budget &budget);

  Pointer add(Region region);
  /// The start of a buffer, or of a Missing region.
  Pointer descriptor(uint32_t set, uint32_t binding, uint32_t element);
  /// The descriptor some elements after the one that the pointer leads into.
  Pointer laterDescriptor(Pointer pointer, uint32_t elements);
  Pointer buffer(Buffer::Role role);
  /// Forgets what shared and private regions hold.
  void startWorkgroup();

  /// A Missing region for a pointer into none.
  Region &regionOf(Pointer pointer);
  static uint32_t numberOfRegion(Pointer pointer);
  static Pointer startOfRegion(uint32_t number);
  static int64_t offsetOf(Pointer pointer);
  /// Stops at the edge of the window, so it never reaches another region.
  static Pointer advance(Pointer pointer, int64_t count, uint64_t stride = 1);
  /// How many bytes its region has from the pointer on. Fails for a Missing one.
  uint64_t bytesAfter(Pointer pointer);

  /// Fails unless the bytes lie within the region; but gives none for a robust pointer.
  std::span<uint8_t> bytes(Pointer pointer, uint64_t count, uint32_t invocation);
  /// Only the check.
  bool inBounds(Pointer pointer, uint64_t count);

private:
  Budget &budget_;
  uint8_t undefinedByte_;
  std::deque<Region> regions_;
  /// By role, set, binding and element.
  std::map<std::array<uint32_t, 4>, Pointer> buffers_;
  /// The regions that have copies.
  std::vector<Region *> touched_;
};

} // namespace spirnir::interpret
