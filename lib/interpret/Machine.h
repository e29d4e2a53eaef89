// One run of a shader: all that its invocations have in common.
#pragma once

#include "interpret/Memory.h"
#include "interpret/Ports.h"

namespace spirnir::interpret {

class Machine {
public:
  Machine(const Shader &shader, Job &job, Outcome &outcome);
  void run();

  const Shader &shader;
  const Job &job;
  /// Kept up to date, for errors and the tracer.
  Site &site;
  const FloatControls floatControls;
  Grid grid;
  Budget budget;
  Layout layout;
  Memory memory;
  Ports ports;

  /// A subgroup keeps every value of every function, which is enough since none calls itself. These
  /// are where, by instruction index, in components for one lane.
  const size_t *slotsOf(const Function &function) const { return slots_[function.index()].data(); }
  size_t numSlots() const { return numSlots_; }

  Pointer addressOf(const Variable &variable) const { return addresses_[variable.index()]; }
  /// The start of the shared or function_temp memory that lowered IR reaches by offsets.
  Pointer addressOfBlock(Mode mode) const { return mode == Mode::Shared ? shared_ : scratch_; }
  Pointer addressOfRegisters() const { return registers_; }

  uint64_t undefined(unsigned bitSize) const;
  /// One scalar, wherever the pointer leads.
  uint64_t load(Pointer from, unsigned bitSize, uint32_t invocation);
  void store(Pointer to, uint64_t bits, unsigned bitSize, uint32_t invocation);
  /// Stores the variable's initializer, if it has one.
  void initialize(const Variable &variable, uint32_t invocation);

private:
  void numberValues(const Function &function);
  Pointer place(const Variable &variable);
  void runWorkgroup();

  std::vector<std::vector<size_t>> slots_;
  size_t numSlots_ = 0;
  std::vector<Pointer> addresses_;
  Pointer shared_, scratch_, registers_;
  Pointer sharedBlocks_ = 0; ///< Where the Block variables of shared memory all lie.
  std::vector<const Variable *> initialized_;
};

} // namespace spirnir::interpret
