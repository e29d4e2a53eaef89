// Reports two accesses by different invocations to the same byte of a buffer or of shared memory,
// of which one writes, if they are not both atomic and nothing orders them. It judges the order
// that the shader asks for, so it does not matter in which the interpreter happened to run them.
//
// Every access gets a time from one counter. Each invocation has a clock for buffers and one for
// shared memory, which says whose accesses, up to what time, happen before its own. Barriers, and
// releases that an acquire reads through an atomic, hand clocks on. Wherever this is coarser than
// Vulkan's memory model (it ignores scopes, availability and visibility), it errs toward silence.
#pragma once

#include "interpret/Observer.h"
#include "interpret/Wave.h"
#include "interpret/observe/Findings.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace spirnir::interpret {

class RaceCheck final : public Observer {
public:
  explicit RaceCheck(Findings &findings) : findings_(findings) {}

  void startRun() override { machine_ = nullptr; }
  void startWorkgroup(Machine &machine) override;
  void barrierOpens(Machine &machine) override;
  void before(Wave &wave, const Instr &instr, bool computes) override;
  void accessed(Wave &wave, const MemoryAccess &access) override;

private:
  using Time = uint64_t;
  /// The invocations from `first` to `last`, numbered through the whole run.
  struct Party {
    uint64_t first, last;

    bool operator==(const Party &) const = default;
  };

  class Clock {
  public:
    bool covers(uint64_t invocation, Time time) const;
    void advance(Party party, Time time);
    void advanceAll(Time time) { all_ = std::max(all_, time); }
    void join(const Clock &other);

  private:
    /// With more parties than this, the oldest one's time counts for everybody.
    static constexpr size_t kMostParties = 32;
    Time all_ = 0;
    llvm::SmallVector<std::pair<Party, Time>, 0> parties_;
  };
  enum Space : uint8_t { Buffers, Shared, NumSpaces };

  /// What an invocation knows about one space.
  struct Knowledge {
    Clock acquired;
    Clock released;           ///< At its last release, for an atomic write or a barrier to hand on.
    Clock seen;               ///< What its atomic reads have met, for an acquire to take in.
    bool hasReleased = false; ///< Since the last barrier of the workgroup.
  };

  struct Record {
    const Instr *instr;
    const Function *function;
    uint64_t invocation;
    Time time;
    uint64_t bits;                 ///< What a write left.
    std::array<uint32_t, 3> where; ///< The workgroup, or the pixel or vertex in a batch.
    uint8_t bytes;                 ///< A bit for each byte of the word.
    bool writes, isAtomic;
    bool isRepeated = false; ///< Another invocation has written the same bits.
  };
  using History = llvm::SmallVector<Record, 1>;

  static bool orders(const IntrinsicInstr &instr, Space space);
  Knowledge &knowledgeOf(uint32_t invocation, Space space) {
    return knowledge_[size_t{invocation} * NumSpaces + space];
  }
  void release(const IntrinsicInstr &instr, uint32_t invocation);
  void acquire(const IntrinsicInstr &instr, uint32_t invocation);
  void meet(uint32_t first, uint32_t count, Space space, Clock &into);
  void handOver(const IntrinsicInstr &instr, uint32_t invocation, uint64_t address, bool writes);
  /// Gives the earlier access that the new one races with, or else adds it to the history.
  std::optional<Record> admit(History &history, const Record &access, Space space);
  Site siteOf(const Record &record) const;

  Findings &findings_;
  Machine *machine_ = nullptr;
  Time now_ = 0;
  uint64_t firstInvocation_ = 0; ///< Of the workgroup.
  std::vector<Knowledge> knowledge_;
  std::array<Clock, NumSpaces> workgroup_; ///< What all of it knows, since its last barrier.
  /// By the address of a word. A buffer's is the host's, since two bindings may be one buffer.
  std::array<llvm::DenseMap<uint64_t, History>, NumSpaces> histories_;
  /// What has been released through each atomic.
  llvm::DenseMap<uint64_t, std::array<Clock, NumSpaces>> published_;
  size_t chargedWords_ = 0;
};

} // namespace spirnir::interpret
