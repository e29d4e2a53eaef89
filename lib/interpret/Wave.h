// The invocations that run in step: one subgroup, or several side by side. Each instruction runs
// for the active lanes, lowest first, before the next one starts.
//
// An instruction with no quicker form (code/Program.h) goes to runInstr(), which is where a new
// intrinsic is added. It works on one lane at a time, with read(), define(), load() and store().
#pragma once

#include "interpret/Machine.h"

namespace spirnir::interpret {

enum class Pause : uint8_t {
  Ended,
  Barrier,
  Yielded, ///< A long loop lets other waves run: it may be waiting for one.
};

class Wave {
public:
  Wave(Machine &machine, uint32_t firstInvocation);

  /// Goes back to the start of the shader, with those of the lanes that the workgroup has.
  void reset(LaneMask lanes);
  Pause resume();

  Machine &machine() const { return machine_; }
  LaneMask active() const { return active_; }
  /// The lanes that have not halted, and those that write no buffer or image.
  LaneMask alive() const { return alive_; }
  LaneMask helpers() const { return helpers_; }
  LaneMask discarded() const { return discarded_; }
  void makeHelpers(LaneMask lanes) { helpers_ |= lanes; }
  void discard(LaneMask lanes);
  void halt(LaneMask lanes) {
    active_ &= ~lanes;
    alive_ &= ~lanes;
  }
  void waitAtBarrier() { atBarrier_ = true; }
  uint32_t invocation(unsigned lane) const { return firstInvocation_ + lane; }
  /// The machine's site, for one lane.
  Site siteOf(unsigned lane);
  /// Where its FragCoord lies.
  std::array<uint32_t, 2> pixelOf(unsigned lane);
  /// Tells apart the chains of calls that lead to the running function.
  const std::vector<uint32_t> &callers() const { return returns_; }

  /// Runs the work for each active lane, which any error is then laid at.
  template <class Work> void forEachLane(Work work) {
    for (unsigned lane : Lanes{active_}) {
      machine_.site.invocation = invocation(lane);
      work(lane);
    }
  }
  /// Runs `work(lanes, lowest)` for sets of active lanes that agree in the given sources. Once a
  /// lane is alone, looking for more does not pay, and the other lanes go one at a time.
  template <class Work> void forEachGroup(std::span<const Use> srcs, Work work) {
    bool pays = true;
    for (LaneMask rest = active_; rest;) {
      const unsigned lane = Lanes{rest}.first();
      LaneMask group = laneBit(lane);
      if (pays && rest != group) {
        group = agreeing(srcs, lane, rest);
        pays = group == rest || !Lanes{group}.isOne();
      }
      machine_.site.invocation = invocation(lane);
      work(group, lane);
      rest &= ~group;
    }
  }
  /// Gives the instruction, in each active lane, the Components that `compute(lane)` returns.
  template <class Compute> void define(const Instr &instr, Compute compute) {
    forEachLane([&](unsigned lane) { write(&instr, lane, compute(lane)); });
  }
  /// The same, for a result that follows from the sources alone.
  template <class Compute> void definePure(const Instr &instr, Compute compute) {
    forEachGroup(instr.srcs(), [&](LaneMask lanes, unsigned lane) {
      const Components value = compute(lane);
      for (unsigned i = 0; i < instr.numComponents(); ++i)
        fill(cellsOf(&instr, i), lanes, value[i]);
    });
  }

  // The values of the running function (Wave.cpp).
  Components read(const Instr *value, unsigned lane) const;
  uint64_t scalar(const Instr *value, unsigned lane, unsigned component = 0) const {
    const auto *deref = dyn_cast<DerefInstr>(value);
    return deref ? follow(deref, lane, false) : get(cellsOf(value, component), lane);
  }
  void write(const Instr *value, unsigned lane, const Components &components);
  /// The running instruction's result, in a lane where it has none.
  Components undefined(const Instr &instr, unsigned lane);
  /// The address of a deref that is about to be accessed. Fails for an index out of bounds.
  Pointer target(const DerefInstr *deref, unsigned lane) const { return follow(deref, lane, true); }
  const Address &addressOf(const DerefInstr *deref) const {
    return program_.addresses[values_[deref->index()]];
  }

  Cells cellsOf(const Instr *value, unsigned component = 0) const {
    return program_.cellsOf(values_, value, component);
  }
  uint64_t get(Cells cells, unsigned lane) const {
    const uint64_t low = words_[cells.low + lane];
    return cells.bitSize == 64 ? low | uint64_t{words_[cells.high + lane]} << 32 : low;
  }
  void set(Cells cells, unsigned lane, uint64_t bits) {
    words_[cells.low + lane] = static_cast<Word>(bits);
    if (cells.bitSize == 64)
      words_[cells.high + lane] = static_cast<Word>(bits >> 32);
  }
  void fill(Cells cells, LaneMask lanes, uint64_t bits);

  // Memory (WaveMemory.cpp). These take one scalar, wherever the pointer leads.
  // `cells` is only for the observer.
  uint64_t load(Pointer from, unsigned bitSize, unsigned lane, Cells cells = {});
  void store(Pointer to, uint64_t bits, unsigned bitSize, unsigned lane, Cells cells = {});
  void load(Pointer from, Cells to, LaneMask lanes);
  void store(Pointer to, Cells from, LaneMask lanes);
  /// A whole value, in lanes that share the pointer. A stride of 0 packs the components.
  void loadValue(Pointer from, const Instr &result, LaneMask lanes, uint64_t stride = 0);
  void storeValue(Pointer to, const Instr &value, uint32_t mask, LaneMask lanes,
                  uint64_t stride = 0);
  void clear(Pointer start, uint64_t size, LaneMask lanes);
  /// Stores the variable's initializer.
  void initialize(const Variable &variable, LaneMask lanes);

  // The interface (WavePorts.cpp).
  /// An input that is interpolated is taken at the pixel's centre.
  void loadVarying(const Varying &varying, Cells to, LaneMask lanes);
  void storeVarying(const Varying &varying, Cells from, LaneMask lanes);
  /// The weights of a triangle's last two corners, as floats. Without a triangle they are zero.
  Components weightsAt(unsigned lane, Interpolation mode, const Components &offset = {}) const;
  /// A varying at such weights.
  uint64_t interpolate(Port port, unsigned bitSize, unsigned lane, const Components &weights);
  Word input(Port port, unsigned lane);
  Varying varyingAt(Place place);

private:
  // Execute.cpp
  void enter(const Function &function);
  void returnTo(const Function &function);
  void count(const Step &step);
  void observe(const Step &step);
  void point(const Step &step);
  void blame(const Instr *instr);

  Pointer follow(const DerefInstr *deref, unsigned lane, bool checked) const;
  LaneMask agreeing(Cells cells, unsigned lane, LaneMask among) const;
  LaneMask agreeing(std::span<const Use> srcs, unsigned lane, LaneMask among) const;
  /// The row that holds the place's word, after which the rows of `count` bytes follow.
  Word *privateRow(Place place, uint64_t count);
  /// Where one lane's value lies, if all of it is in a buffer and nobody watches. Else null.
  uint8_t *bytesInBuffer(Pointer pointer, const Instr &value, LaneMask lanes,
                         uint64_t stride) const;
  /// Empty unless the place runs past a buffer, and Job::forgivesStrayLoads applies.
  std::optional<uint64_t> loadStray(Place place, unsigned bitSize, unsigned lane);
  bool loadInvocationIds(Port port, Word *row, LaneMask lanes, Word keep);
  void loadPort(const Varying &varying, Port port, Word *row, LaneMask lanes, Word keep);

  Machine &machine_;
  const Program &program_;
  Observer *observer_ = nullptr; ///< Null unless it watches this wave.
  RowLoops loops_;
  uint32_t firstInvocation_;
  struct alignas(sizeof(Word) * kChunkLanes) Chunk {
    Word words[kChunkLanes];
  };
  std::vector<Chunk> chunks_; ///< So that no vector load straddles two cache lines.
  Word *words_ = nullptr;
  std::array<std::vector<Word>, 3> localIds_; ///< A row for each component.
  /// By region number: the rows of large private regions, as far as they have been touched.
  llvm::SmallDenseMap<uint32_t, std::vector<Word>, 2> largeRegions_;

  const Function *function_ = nullptr; ///< Null before the start.
  const uint32_t *values_ = nullptr;   ///< Its Program::Routine::values.
  uint32_t next_ = 0;
  std::vector<uint32_t> returns_;
  std::vector<LaneMask> masks_;
  LaneMask active_ = 0, alive_ = 0, helpers_ = 0, discarded_ = 0;
  LaneMask counted_ = 0; ///< The active lanes when they were last counted.
  unsigned numCounted_ = 0;
  bool atBarrier_ = false;
};

} // namespace spirnir::interpret
