// What a tracer or a checker is told as a shader runs. It may read the wave's values, and may end
// the run with fail(). Unless a lane is named, each event is for the wave's active lanes.
#pragma once

#include "interpret/Memory.h"

namespace spirnir::interpret {

class Wave;

class Observer {
public:
  virtual void startWorkgroup() {}
  /// Of any instruction but a phi or a jump.
  virtual void before(Wave &, const Instr &) {}
  /// Of a phi too. A call ends after its callee's instructions.
  virtual void after(Wave &, const Instr &) {}
  /// All the phis of a block hear this before any takes its value.
  virtual void incoming(Wave &, const Use &) {}
  virtual void branching(Wave &, const If &) {}
  /// One scalar is read or written, within bounds. An initializer has no instruction in the site.
  virtual void accessed(Wave &, unsigned /*lane*/, Pointer, unsigned /*bytes*/, bool /*writes*/) {}

protected:
  ~Observer() = default;
};

} // namespace spirnir::interpret
