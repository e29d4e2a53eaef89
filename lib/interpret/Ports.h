// The inputs, system values and outputs of a workgroup's invocations.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Interpreter.h"
#include "interpret/Layout.h"

namespace spirnir::interpret {

/// How the invocations of a job are arranged.
struct Grid {
  /// `count` is for a stage whose shader does not say how many invocations there are.
  Grid(const Shader &shader, const Job &job, uint32_t count);

  std::array<uint32_t, 3> groups, groupSize;
  std::array<uint32_t, 3> group{}; ///< The one that is running.
  uint32_t invocations;            ///< In a workgroup.
  uint32_t subgroupSize;
  bool inQuads; ///< Four invocations in a row cover two by two local IDs.

  uint32_t numSubgroups() const { return (invocations - 1) / subgroupSize + 1; }
  /// Empty for a built-in that does not follow from the grid.
  std::optional<std::array<uint32_t, 4>> systemValue(BuiltIn builtIn, uint32_t invocation) const;
};

/// A scalar of the interface: its first port, and how it is read.
struct Varying {
  Port port;
  ScalarKind kind = ScalarKind::Uint;
  bool isOutput = false;
  Interpolation interpolation = Interpolation::Flat;
};

/// The scalar at a byte offset into an interface variable.
Varying findVarying(const Variable &variable, Stage stage, uint64_t offset, Layout &layout);

/// In each port that is passed in, `invocation` is the index in the workgroup of the one that acts.
class Ports {
public:
  Ports(Stage stage, const Grid &grid, const Job &job, Outcome &outcome, Budget &budget)
      : stage_(stage), grid_(grid), job_(job), outcome_(outcome), budget_(budget) {}

  /// What the job gives, or else what follows from the grid, or else zero.
  uint32_t input(Port port) const;
  /// Empty if it was never written.
  std::optional<uint32_t> output(Port port) const;
  void setOutput(Port port, Signal signal);

  void emitVertex(uint32_t invocation, uint32_t stream);
  void discard(uint32_t invocation);
  void record(uint32_t invocation, std::string event);
  /// Hands the outputs to the outcome.
  void finish();

private:
  uint32_t ownerOfOutputs(uint32_t invocation) const;
  auto outputsOf(uint32_t invocation);

  Stage stage_;
  const Grid &grid_;
  const Job &job_;
  Outcome &outcome_;
  Budget &budget_;
  Signals current_;
  std::map<uint32_t, uint32_t> numEmitted_;
  std::vector<uint32_t> discarded_;
};

} // namespace spirnir::interpret
