// One seed's program, taken through the translator, the passes and SPIR-V out.
#pragma once

#include "Program.h"

#include <string>

namespace spirnir::stress {

struct Trial {
  explicit Trial(uint64_t seed);

  /// The first step after which the IR is broken or computes something else, and how.
  std::optional<std::string> findFault() const;
  /// For spirnir-run.
  std::string caseFile(const std::string &modulePath) const;

  uint64_t seed;
  std::vector<uint32_t> module;
  Results expected{};
};

} // namespace spirnir::stress
