// Alias analysis: where an access goes, and whether two can meet.
//
// Derefs and lowered accesses are brought to one form: an object, plus a sum of run-time values
// times strides, plus a constant. The first two are interned as a Base, so accesses on one base are
// told apart exactly, by their constants. On different bases of one object, the arrays that the
// indices stay in and the strides that they move by can still tell them apart.
#pragma once

#include "ir/MemoryLayout.h"
#include "spirnir/Builder.h"
#include "support/SparseArray.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace spirnir {

/// Accesses in different spaces never meet.
enum class Space : uint8_t {
  Unchanging, ///< Nothing writes it while the shader runs.
  Private,    ///< Locals, private variables and scratch memory.
  Shared,     ///< Shared memory and the task payload.
  Device,     ///< Buffers, physical pointers and images, which may all be views of one allocation.
  Output,
  Payload, ///< What ray tracing shaders hand to one another.
};
inline constexpr size_t kNumSpaces = 6;

/// Empty for a pointer that can lead into several.
std::optional<Space> spaceOf(Mode mode);

/// A node of the tree in which addresses are interned, a key at each level.
struct Base {
  SparseArray<Base> children;
  uint32_t note = kNone; ///< For whoever made the node.

  Base *child(uint32_t key, Arena &scratch) { return &children.at(key, scratch); }
};

struct Location {
  /// Null if all that is known is the space.
  Base *object = nullptr;
  /// Null if it can be anywhere in the object.
  Base *base = nullptr;
  /// The variable or binding that the object is, or is an element of. Null if unknown.
  Base *declaration = nullptr;

  int32_t offset = 0; ///< From the base to the first component.
  uint32_t step = 0;  ///< From one component to the next.
  /// Whatever the indices, it stays between these offsets in the object.
  int64_t low = INT64_MIN, high = INT64_MAX;
  /// The base is a multiple of this into the object; 0 if it is the object's start.
  uint32_t period = 0;
  uint8_t bytes = 0; ///< Of one component.
  uint8_t mask = 0;  ///< The components that take part.

  Space space = Space::Device;
  Mode mode = Mode::Global;
  bool exclusive = false; ///< No other declaration names its memory.
  bool checked = false;   ///< Out of bounds it is defined: it stores nothing, and loads zero.

  int64_t offsetOf(unsigned component) const { return offset + int64_t{step} * component; }
  Location only(uint32_t components) const {
    Location part = *this;
    part.mask = static_cast<uint8_t>(components);
    return part;
  }
};

/// Values that both addresses are made from must be the same at both, which in a loop means that
/// they were computed outside it or in the same trip.
bool mayAlias(const Location &a, const Location &b);

/// The source that a load or store intrinsic writes to memory.
inline Use &storedValue(const IntrinsicInstr &store) {
  return store.use(store.op() == Intrinsic::store_deref ? 1 : 0);
}

class Locator {
public:
  /// `robust` are the modes whose derefs will get bounds checks.
  Locator(Flags<Mode> robust, Arena &scratch)
      : robust_(robust), scratch_(scratch), layout_(scratch) {}

  /// A scalar or vector is located exactly; anything else is somewhere in its object.
  Location ofDeref(const DerefInstr &deref, Flags<Access> access);
  Location anywhereIn(const DerefInstr &deref, Flags<Access> access);
  /// Of a load, store or atomic for which memoryOf() has an answer.
  Location ofLowered(const IntrinsicInstr &access, Mode mode);
  /// Of a lowered load or store of an output.
  Location ofOutput(const IntrinsicInstr &access);
  /// Of an image_deref_load. Only the same texel through the same view has the same base.
  Location ofTexel(const IntrinsicInstr &load);

private:
  enum class Root : uint8_t { Variable, Pointer, Set, Buffer, Block, Output };
  /// A sum of values times strides, and a constant.
  struct Sum {
    struct Term {
      uint32_t value, stride;
      auto operator<=>(const Term &) const = default;
    };
    llvm::SmallVector<Term, 4> terms;
    int64_t constant = 0;
    uint64_t period = 0;
    bool fits = true; ///< No number has left the range in which these are exact.

    void addConstant(int64_t count, uint64_t stride);
    void add(AluSrc count, uint64_t stride);
  };
  using Steps = llvm::SmallVector<const DerefInstr *, 8>;

  Base *root(Root kind, uint32_t key);
  Base *binding(uint32_t set, uint32_t binding);
  /// Gives the steps after the object too, last first.
  Location objectOf(const DerefInstr &deref, Flags<Access> access, Steps &steps);
  void declare(Location &location, const Variable &variable);
  void addStep(Location &location, Sum &sum, const DerefInstr &step);
  void place(Location &location, Sum &sum, unsigned bytes, unsigned count, uint64_t step);

  Flags<Mode> robust_;
  Arena &scratch_;
  MemoryLayout layout_;
  Base roots_;
};

} // namespace spirnir
