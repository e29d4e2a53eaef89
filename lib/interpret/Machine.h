// One run of a shader: all that its invocations have in common.
#pragma once

#include "interpret/Arguments.h"
#include "interpret/Ports.h"
#include "interpret/code/Program.h"

namespace spirnir::interpret {

class BatchPorts;

/// Enough to spread the cost of a step, and few enough that most lanes of a loop are active.
inline constexpr uint32_t kPreferredWaveSize = 64;

class Machine {
public:
  /// A batch is one wave, and has ports of its own.
  Machine(const Shader &shader, Job &job, Outcome &outcome, BatchPorts *batch = nullptr);

  const Shader &shader;
  const Job &job;
  Outcome &outcome;
  Observer *const observer;
  BatchPorts *const batch;
  /// Kept up to date, for errors and the observer.
  Site &site;
  const FloatControls floatControls;
  Grid grid;
  Budget budget;
  Memory memory;
  Ports ports;
  /// The invocations of a wave, and the words of a row.
  const uint32_t waveSize, rowLength;
  BoundArguments arguments;
  Program program;

  Layout &layoutOf(Mode mode) { return mode == Mode::TaskPayload ? packedLayout_ : layout_; }
  Pointer addressOf(const Variable &variable) const { return addresses_[variable.index()]; }
  /// The start of the memory of a mode that lowered IR reaches by offsets.
  Pointer addressOfBlock(Mode mode);
  /// Whether an index must stay within its array, even where the address is still in the variable.
  /// Vulkan bounds an access to a buffer by the buffer's range, and shaders do rely on that.
  /// A kernel's compiler may run an index on from one array into the next.
  bool boundsArrays(Mode mode) const {
    return shader.stage() != Stage::Kernel &&
           !(Mode::Ubo | Mode::Ssbo | Mode::PushConst | Mode::Global).has(mode);
  }
  uint64_t undefined(unsigned bitSize) const;

  /// Adds rows to every wave, and gives the first.
  Row newRows(uint64_t count);
  uint32_t numWords() const { return numWords_; }
  /// The first words of a wave are those of the small private variables.
  uint32_t numPrivateWords() const { return numPrivateWords_; }

private:
  Pointer place(const Variable &variable);

  Scratch<> scratch_;
  Layout layout_, packedLayout_;
  uint32_t numWords_ = 0, numPrivateWords_ = 0;
  std::vector<Pointer> addresses_;
  Pointer shared_, scratchMemory_;
  Pointer constants_ = 0;    ///< The first variable of that mode.
  Pointer sharedBlocks_ = 0; ///< Where the Block variables of shared memory all lie.
};

} // namespace spirnir::interpret
