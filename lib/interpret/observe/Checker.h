// Finds a shader's undefined behaviour as it runs, and lets it run on.
#pragma once

#include "interpret/observe/RaceCheck.h"
#include "interpret/observe/UndefinedCheck.h"

namespace spirnir::interpret {

/// An index past an array inside a buffer. The interpreter itself stops at any other.
class IndexCheck final : public Observer {
public:
  explicit IndexCheck(Findings &findings) : findings_(findings) {}
  void before(Wave &wave, const Instr &instr, bool computes) override;

private:
  Findings &findings_;
};

/// A barrier of the workgroup that not all its invocations reach, through the same calls.
class BarrierCheck final : public Observer {
public:
  explicit BarrierCheck(Findings &findings) : findings_(findings) {}
  void startWorkgroup(Machine &machine) override;
  void before(Wave &wave, const Instr &instr, bool computes) override;
  void barrierOpens(Machine &machine) override;

private:
  Findings &findings_;
  Site first_, elsewhere_; ///< The first to arrive, and one that arrived at another barrier.
  std::vector<uint32_t> callers_;
  std::vector<bool> arrived_;
};

class Checker {
public:
  void joinTo(ObserverList &observers) {
    for (Observer *check : std::array<Observer *, 4>{&undefined_, &indices_, &barriers_, &races_})
      observers.add(*check);
  }
  std::vector<Finding> takeFindings() { return findings_.take(); }

private:
  Findings findings_;
  UndefinedCheck undefined_{findings_};
  IndexCheck indices_{findings_};
  BarrierCheck barriers_{findings_};
  RaceCheck races_{findings_};
};

} // namespace spirnir::interpret
