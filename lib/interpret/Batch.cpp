#include "interpret/Batch.h"

#include "interpret/Workgroup.h"

namespace spirnir::interpret {

static_assert(kBatchLanes == kPreferredWaveSize);

struct BatchRunner::State {
  State(const Shader &shader, Job &job, Outcome &outcome)
      : machine(shader, job, outcome, &ports), workgroup(machine) {}

  BatchPorts ports;
  Machine machine;
  Workgroup workgroup;
};

BatchRunner::BatchRunner(const Shader &shader, Job &job, Outcome &outcome) {
  if (!(Stage::Vertex | Stage::Fragment).has(shader.stage()))
    fail("a ", shader.stage(), " shader does not run in batches");
  state_ = std::make_unique<State>(shader, job, outcome);
}

BatchRunner::~BatchRunner() = default;

BatchMask BatchRunner::run(BatchMask lanes, BatchMask helpers, BatchInputs &inputs) {
  auto &[ports, machine, workgroup] = *state_;
  ports.start(inputs);
  if (!lanes)
    return 0;
  machine.budget.forgetSteps();
  Wave &wave = workgroup.firstWave();
  try {
    workgroup.start(lanes);
    wave.makeHelpers(helpers);
    workgroup.finish();
  } catch (const Failure &) {
    machine.site = wave.siteOf(machine.site.invocation);
    throw;
  }
  return static_cast<BatchMask>(wave.discarded());
}

const std::map<Port, BatchOutput> &BatchRunner::outputs() const { return state_->ports.outputs(); }

} // namespace spirnir::interpret
