// What a tracer or a checker is told as a shader runs. It may read the wave's values, and may end
// the run with fail(). Unless a lane is named, each event is for the wave's active lanes.
#pragma once

#include "interpret/code/Program.h"

namespace spirnir::interpret {

class Wave;

/// One scalar is read or written, within bounds.
struct MemoryAccess {
  unsigned lane;
  Pointer pointer;
  unsigned bytes;
  std::optional<uint64_t> written; ///< Empty for a read.
  /// Where the scalar goes to or comes from. An atomic or a cooperative matrix gives no rows.
  Cells cells;
};

class Observer {
public:
  /// A dispatch or a stage of a draw is about to start.
  virtual void startRun() {}
  /// A batch counts as a workgroup.
  virtual void startWorkgroup(Machine &) {}
  /// A wave that nobody watches runs faster, and has none of the events that name a wave.
  virtual bool watches(Wave &) { return true; }
  virtual void barrierOpens(Machine &) {}

  /// Of any instruction but a phi or a jump. `computes` says that it is about to write rows of its
  /// own, where otherwise its result would only name the rows of other values.
  virtual void before(Wave &, const Instr &, bool /*computes*/) {}
  /// Of a phi too. A call ends after its callee's instructions.
  virtual void after(Wave &, const Instr &) {}
  /// For a phi, an argument or a register.
  virtual void copied(Wave &, Row /*to*/, Row /*from*/) {}
  virtual void branching(Wave &, const If &) {}
  /// An initializer's stores have no instruction in the machine's site.
  virtual void accessed(Wave &, const MemoryAccess &) {}
  /// The running instruction has no defined result in a lane.
  virtual void madeUndefined(Wave &, unsigned /*lane*/) {}

protected:
  ~Observer() = default;
};

/// Tells several.
class ObserverList final : public Observer {
public:
  void add(Observer &observer) { all_.push_back(&observer); }
  bool empty() const { return all_.empty(); }

  void startRun() override { tell(&Observer::startRun); }
  void startWorkgroup(Machine &machine) override { tell(&Observer::startWorkgroup, machine); }
  bool watches(Wave &wave) override {
    return std::ranges::count_if(all_, [&](Observer *one) { return one->watches(wave); }) > 0;
  }
  void barrierOpens(Machine &machine) override { tell(&Observer::barrierOpens, machine); }
  void before(Wave &wave, const Instr &instr, bool computes) override {
    tell(&Observer::before, wave, instr, computes);
  }
  void after(Wave &wave, const Instr &instr) override { tell(&Observer::after, wave, instr); }
  void copied(Wave &wave, Row to, Row from) override { tell(&Observer::copied, wave, to, from); }
  void branching(Wave &wave, const If &node) override { tell(&Observer::branching, wave, node); }
  void accessed(Wave &wave, const MemoryAccess &access) override {
    tell(&Observer::accessed, wave, access);
  }
  void madeUndefined(Wave &wave, unsigned lane) override {
    tell(&Observer::madeUndefined, wave, lane);
  }

private:
  template <class Event, class... Args> void tell(Event event, Args &...args) {
    for (Observer *observer : all_)
      (observer->*event)(args...);
  }

  std::vector<Observer *> all_;
};

} // namespace spirnir::interpret
