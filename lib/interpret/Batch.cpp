#include "interpret/BatchPorts.h"
#include "interpret/Wave.h"

namespace spirnir::interpret {
namespace {

template <class Entry>
Entry &entryFor(std::map<Port, Entry> &entries, const Port &port, Budget &budget) {
  auto [entry, isNew] = entries.try_emplace(port);
  if (isNew)
    budget.allocate(sizeof(*entry));
  return entry->second;
}

} // namespace

void BatchPorts::start(BatchInputs &source) {
  source_ = &source;
  for (auto &[port, input] : inputs_)
    input.isCurrent = false;
  for (auto &[port, output] : outputs_)
    output.written = 0;
}

const PerLane<uint32_t> &BatchPorts::input(const Port &port, Budget &budget) {
  Input &input = entryFor(inputs_, port, budget);
  if (!std::exchange(input.isCurrent, true)) {
    input.words = {};
    source_->read(port, input.words);
  }
  return input.words;
}

BatchOutput &BatchPorts::output(const Port &port, Budget &budget) {
  return entryFor(outputs_, port, budget);
}

struct BatchRunner::State {
  State(const Shader &shader, Job &job, Outcome &outcome)
      : machine(shader, job, outcome, &ports), wave(machine, 0) {}

  BatchPorts ports;
  Machine machine;
  Wave wave;
};

BatchRunner::BatchRunner(const Shader &shader, Job &job, Outcome &outcome) {
  if (!(Stage::Vertex | Stage::Fragment).has(shader.stage()))
    fail("a ", shader.stage(), " shader does not run in batches");
  state_ = std::make_unique<State>(shader, job, outcome);
}

BatchRunner::~BatchRunner() = default;

BatchMask BatchRunner::run(BatchMask lanes, BatchMask helpers, BatchInputs &inputs) {
  auto &[ports, machine, wave] = *state_;
  ports.start(inputs);
  if (!lanes)
    return 0;
  machine.budget.forgetSteps();
  machine.startWorkgroup({&wave, 1}, lanes);
  wave.makeHelpers(helpers);
  while (wave.resume() != Pause::Ended) {
  }
  return static_cast<BatchMask>(wave.discarded());
}

const std::map<Port, BatchOutput> &BatchRunner::outputs() const { return state_->ports.outputs(); }

} // namespace spirnir::interpret
