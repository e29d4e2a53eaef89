#include "interpret/BatchPorts.h"

#include <utility>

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

} // namespace spirnir::interpret
