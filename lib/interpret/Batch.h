// Runs a vertex or fragment shader for a pipeline, a batch of invocations at a time. The shader is
// decoded once. Inputs and outputs are ports, so the caller never sees whether the IR is lowered.
#pragma once

#include "interpret/Interpreter.h"

namespace spirnir::interpret {

/// The invocations of a batch are its lanes. In a fragment shader, each four in a row are a quad:
/// top left, top right, bottom left, bottom right. Quads may come from different triangles.
inline constexpr unsigned kBatchLanes = 64;
using BatchMask = uint64_t;
template <class T> using PerLane = std::array<T, kBatchLanes>;

/// What a batch reads. Lanes that do not run may be given anything.
class BatchInputs {
public:
  /// Fills in a port's word for each lane; they start as zero. It is asked once a batch, and only
  /// for what the shader reads. The subgroup built-ins and HelperInvocation are never asked for.
  ///
  /// In a fragment shader, a `port.vertex` of 0, 1 or 2 asks for what that corner of the triangle
  /// wrote, and kNone for the flat value or a system value such as FragCoord.
  virtual void read(const Port &port, PerLane<uint32_t> &words) = 0;

  /// The weights of corners 1 and 2 at an offset from the centre of a lane's pixel. The mode is
  /// Smooth or NoPerspective. Only a fragment shader asks.
  virtual std::array<float, 2> weights(unsigned /*lane*/, Interpolation /*mode*/, float /*x*/,
                                       float /*y*/) {
    return {};
  }

protected:
  ~BatchInputs() = default;
};

/// What a batch wrote to one port.
struct BatchOutput {
  ScalarKind kind = ScalarKind::Uint;
  uint8_t bitSize = 32;
  BatchMask written = 0;
  PerLane<uint32_t> words{};
};

/// Everything here reports an error with fail(), so it runs under guarded().
class BatchRunner {
public:
  /// The job gives buffers, images and settings, and several runners may share one. Its `maxSteps`
  /// holds for each batch. `outcome.stoppedAt` says where an error arose.
  BatchRunner(const Shader &shader, Job &job, Outcome &outcome);
  ~BatchRunner();

  /// Runs `lanes`, of which `helpers` write no buffer or image. Gives those that were discarded.
  BatchMask run(BatchMask lanes, BatchMask helpers, BatchInputs &inputs);
  /// Of the last batch. Each port's `invocation` is 0. An entry keeps its address for the runner's
  /// life, and may have no lane written.
  const std::map<Port, BatchOutput> &outputs() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace spirnir::interpret
