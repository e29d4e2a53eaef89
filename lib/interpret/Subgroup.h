// The invocations that run in step. Each instruction runs for the active lanes, lowest first,
// before the next one starts. Lanes that branch apart wait for each other at the end of the if, at
// the loop's continue target and exit, and at the end of the call: maximal reconvergence.
#pragma once

#include "interpret/Lanes.h"
#include "interpret/Machine.h"

namespace spirnir::interpret {

enum class Pause : uint8_t {
  Ended,
  Barrier,
  Yielded, ///< A long loop lets other subgroups run: it may be waiting for one.
};

class Subgroup {
public:
  Subgroup(Machine &machine, uint32_t index);
  Subgroup(const Subgroup &) = delete;
  ~Subgroup();

  Pause resume();

  Machine &machine() const { return machine_; }
  LaneMask active() const { return active_; }
  uint32_t invocation(unsigned lane) const { return firstInvocation_ + lane; }
  /// Runs the work for each active lane, which any error is then laid at.
  template <class Work> void forEachLane(Work work) {
    for (unsigned lane : Lanes{active_}) {
      machine_.site.invocation = invocation(lane);
      work(lane);
    }
  }
  /// Gives the instruction, in each active lane, the Components that `compute(lane)` returns.
  template <class Compute> void define(const Instr &instr, Compute compute) {
    forEachLane([&](unsigned lane) { write(&instr, lane, compute(lane)); });
  }

  /// Values of the running function.
  Components read(const Instr *value, unsigned lane) const { return read(slots_, value, lane); }
  uint64_t scalar(const Instr *value, unsigned lane) const {
    return values_[position(slots_, value, lane)];
  }
  void write(const Instr *value, unsigned lane, const Components &components);
  Components undefined(const Instr &like) const;

  /// The address of a deref that is about to be accessed. Outside buffers, it fails if an index on
  /// the way is outside its array, even where the address is still in the variable.
  Pointer target(const DerefInstr *deref, unsigned lane) const;
  /// A value of the shape of `like`. A stride of 0 packs the components.
  Components load(Pointer from, const Instr &like, unsigned lane, uint64_t stride = 0);
  void store(Pointer to, const Instr &value, uint32_t mask, unsigned lane, uint64_t stride = 0);
  /// Does an atomic, and gives the old value. Its data are the last source, or for one that has no
  /// atomic_op, a compare and swap, the last two.
  Components atomic(Pointer at, const IntrinsicInstr &instr, unsigned lane);

private:
  /// An if, loop or call that is running.
  struct Level {
    const Construct *node = nullptr; ///< Null for a call.
    const CallInstr *call = nullptr; ///< Null for the entry point too.
    LaneMask waiting = 0;            ///< For the else branch, or at the continue target.
    LaneMask finished = 0;           ///< After the construct or the call.
    size_t loop = 0, frame = 0;      ///< The innermost of each, as positions in levels_.
    bool inContinue = false;
  };

  // ControlFlow.cpp
  void enterConstruct(const Construct &node);
  void enterFunction(const CallInstr *call);
  void jump(JumpKind kind);
  void leaveIf(const If &node);
  void leaveLoop(const Loop &loop);
  void leaveFunction();
  void followEdge(const Block *to, LaneMask lanes);
  void startBlock(const Block *block, LaneMask lanes);
  const Function &functionOf(const Level &frame) const;
  const Function &caller() const;

  // Instructions.cpp
  void execute(const Instr &instr);
  void runAlu(const AluInstr &alu);
  void runIntrinsic(const IntrinsicInstr &instr);
  bool runStageIntrinsic(const IntrinsicInstr &instr);
  void trace(const Instr &instr, LaneMask lanes);

  // Pointers.cpp
  Pointer follow(const DerefInstr &deref, unsigned lane);
  bool runMemoryIntrinsic(const IntrinsicInstr &instr);
  void copy(const DerefInstr *to, const DerefInstr *from, unsigned lane);
  void storeScalar(Pointer to, uint64_t bits, unsigned bitSize, unsigned lane);

  size_t position(const size_t *slots, const Instr *value, unsigned lane) const {
    return lane * machine_.numSlots() + slots[value->index()];
  }
  Components read(const size_t *slots, const Instr *value, unsigned lane) const;
  uint64_t footprint() const;

  Machine &machine_;
  uint32_t firstInvocation_;
  unsigned numLanes_; ///< Fewer than the subgroup size at the end of a workgroup.
  std::vector<uint64_t> values_;
  const size_t *slots_ = nullptr; ///< Of the running function.

  std::vector<Level> levels_;
  const Block *block_ = nullptr;
  const Instr *next_ = nullptr; ///< Null at the end of the block.
  LaneMask active_;
  LaneMask helpers_ = 0;
  LaneMask discarded_ = 0;
  std::optional<Pause> pause_;
  uint32_t trips_ = 0;
  std::vector<Components> incoming_; ///< The phis of a block take their values all at once.
};

/// Each of these runs the intrinsic if it is of its family, and says whether it was.
bool runCrossLane(Subgroup &subgroup, const IntrinsicInstr &instr);
bool runCooperativeMatrix(Subgroup &subgroup, const IntrinsicInstr &instr);
bool runLowered(Subgroup &subgroup, const IntrinsicInstr &instr);

} // namespace spirnir::interpret
