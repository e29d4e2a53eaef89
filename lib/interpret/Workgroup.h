// The waves of a workgroup, which are made once and run each workgroup in turn.
#pragma once

#include "interpret/Wave.h"

namespace spirnir::interpret {

class Workgroup {
public:
  explicit Workgroup(Machine &machine);

  /// Gets ready to run the given lanes of each wave, and stores the initializers.
  void start(LaneMask lanes);
  /// Until every wave has ended.
  void finish();
  Wave &firstWave() { return waves_.front(); }

private:
  Machine &machine_;
  std::vector<Wave> waves_;
  std::vector<const Variable *> initialized_;
  bool hasStarted_ = false;
};

} // namespace spirnir::interpret
