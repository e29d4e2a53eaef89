// Runs a vertex or fragment shader for a pipeline, a batch of invocations at a time. The shader is
// decoded once. Inputs and outputs are ports, so the caller never sees whether the IR is lowered.
#pragma once

#include "interpret/BatchPorts.h"

namespace spirnir::interpret {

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
