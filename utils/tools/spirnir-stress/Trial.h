// One seed's program, taken through the translator, the passes and SPIR-V out.
#pragma once

#include "Program.h"
#include "passes/Registry.h"

#include <bitset>
#include <string>

namespace spirnir::stress {

/// By place in allPasses().
using PassSet = std::bitset<kMaxPasses>;

struct Trial {
  /// A structured shader, or a kernel that is a graph with no structure.
  enum class Subject : uint8_t { Shader, Graph };
  Trial(uint64_t seed, Subject subject);

  /// The first step after which the IR is broken or computes something else, and how.
  std::optional<std::string> findFault();
  /// For spirnir-run.
  std::string caseFile(const std::string &modulePath) const;

  uint64_t seed;
  Subject subject;
  std::vector<uint32_t> module;
  Results expected{};
  /// The passes that findFault() saw change the shader: as steps of `performance`, run on the
  /// translated shader, and in any other place.
  PassSet firedInPerformance, firedElsewhere;
};

} // namespace spirnir::stress
