// The inputs and outputs of a batch, a row of words for each port.
#pragma once

#include "interpret/Batch.h"
#include "interpret/Budget.h"

namespace spirnir::interpret {

class BatchPorts {
public:
  void start(BatchInputs &source);

  BatchInputs &source() const { return *source_; }
  const PerLane<uint32_t> &input(const Port &port, Budget &budget);
  BatchOutput &output(const Port &port, Budget &budget);
  const std::map<Port, BatchOutput> &outputs() const { return outputs_; }

private:
  struct Input {
    bool isCurrent = false;
    PerLane<uint32_t> words;
  };

  BatchInputs *source_ = nullptr;
  std::map<Port, Input> inputs_;
  std::map<Port, BatchOutput> outputs_;
};

} // namespace spirnir::interpret
