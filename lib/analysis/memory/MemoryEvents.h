// All that a function does to writable memory, in program order, and what can happen to a place
// between two of those events.
//
// The memory model enters as events too. What lets an invocation see the writes of others (an
// acquire, a shader call) counts as a write of a whole space, and what lets others see its own (a
// release) as a read of one. Without those, a write by another invocation would be a data race.
//
// The reads and the writes of each variable are threaded on lists, so a question looks only at what
// could matter. It gives up, with the safe answer, after kMaxSteps of them.
#pragma once

#include "analysis/memory/Location.h"
#include "spirnir/Lowering.h"

#include <array>

namespace spirnir {

inline constexpr Flags<Space> kSeenByOthers =
    Flags<Space>(Space::Shared) | Space::Device | Space::Output | Space::Payload;
inline constexpr Flags<Space> kWritable = kSeenByOthers | Space::Private;

/// The spaces in which an access might be forwarded or removed, at a glance. It takes equal derefs
/// to be one instruction, as they are once common subexpressions are gone.
Flags<Space> findPromisingSpaces(const Function &function);

struct MemoryEvent {
  enum class Kind : uint8_t {
    Load,  ///< Of an exact place. It may be merged or removed.
    Store, ///< Likewise.
    Other, ///< Volatile, coherent, atomic, a barrier, or too little is known of it.
    Gone,  ///< A pass has removed it.
  };

  Instr *instr = nullptr;
  Block *block = nullptr;
  Location at;
  uint32_t position = 0;
  Kind kind = Kind::Other;
  bool reads = false, writes = false;
  /// Of a load or store, for each of its components: the last before it in program order that has a
  /// component at the same address, or kNone. That one need not dominate it.
  std::array<uint32_t, 4> earlier{kNone, kNone, kNone, kNone};

  IntrinsicInstr &intrinsic() const { return *cast<IntrinsicInstr>(instr); }
  /// Which of its components lies at an offset from the base.
  unsigned componentAt(int64_t offset) const { return (offset - at.offset) / at.step; }

private:
  friend class MemoryEvents;
  /// The next read and write of its own list, then of the list of its whole space.
  std::array<std::array<uint32_t, 2>, 2> next_{};
  uint32_t list_ = 0;
};

class MemoryEvents {
public:
  static constexpr unsigned kMaxSteps = 128;

  /// With `All`, the lowered loads of memory that nothing writes are events too.
  enum class Loads : uint8_t { OfWritableMemory, All };

  /// Loads and stores through derefs are left out unless they are in one of the spaces.
  MemoryEvents(const Function &function, const LoweringOptions &options, Arena &scratch,
               Flags<Space> spaces = kWritable, Loads loads = Loads::OfWritableMemory);

  std::span<MemoryEvent> all() const { return events_.from(0); }
  /// The position of the first event in or after the block.
  uint32_t firstFrom(const Block *block) const { return starts_[block->index()]; }

  /// Whether the place can be written, or read, on a way from one event to a later one that does
  /// not pass the first again. The first has the place's list, and is in no loop that the second
  /// is not in unless it dominates the second.
  bool isWrittenBetween(const MemoryEvent &from, const MemoryEvent &to, const Location &at) const {
    return isUsedBetween(Write, from, to, at);
  }
  bool isReadBetween(const MemoryEvent &from, const MemoryEvent &to, const Location &at) const {
    return isUsedBetween(Read, from, to, at);
  }
  /// Whether anything in the function could read what the store writes. For private memory, only
  /// what can run after the store counts.
  bool mayBeRead(const MemoryEvent &store) const;

private:
  enum Direction : uint8_t { Read, Write };

  void classify(Instr *instr);
  void classifyDerefs(IntrinsicInstr *instr);
  void addAccess(IntrinsicInstr *instr, Location at, Flags<MemoryUse> uses, bool isPlain);
  void addOrdering(IntrinsicInstr *instr);
  void addFences(Instr *instr, Flags<Space> spaces, bool reads, bool writes);
  void threadLists();
  bool isUsedBetween(Direction direction, const MemoryEvent &from, const MemoryEvent &to,
                     const Location &at) const;
  bool isInOtherBranch(const MemoryEvent &earlier, const MemoryEvent &later, unsigned &steps) const;

  Arena &scratch_;
  Locator locator_;
  ArenaVector<MemoryEvent> events_;
  std::span<uint32_t> starts_;
  std::span<uint32_t> firstReads_; ///< By list.
  /// Those that lowering gave global addresses, which makes them part of the device's.
  Flags<Space> addressed_;
  /// Those that a call or a pointer of unknown mode can read.
  Flags<Space> readBlindly_;
};

} // namespace spirnir
