// The undefined behaviour that the checks have found.
#pragma once

#include "interpret/Interpreter.h"

#include <algorithm>

namespace spirnir::interpret {

struct Finding {
  std::string message;
  Site site;
  /// The other party, or the cause. Its instruction is null if there is none.
  std::string relation;
  Site other;
  uint32_t wordOffset = 0; ///< Where it is, if not at the site's instruction.
};

/// One for each instruction at fault, and no more than a person would read.
class Findings {
public:
  static constexpr size_t kMost = 16;

  /// `make` gives the Finding, and is called only if it is kept.
  template <class Make> void add(const Instr *culprit, Make make) {
    if (culprits_.size() == kMost || std::ranges::count(culprits_, culprit))
      return;
    culprits_.push_back(culprit);
    list_.push_back(make());
  }
  /// Those since the last call.
  std::vector<Finding> take() {
    std::vector<Finding> taken;
    taken.swap(list_);
    return taken;
  }

private:
  std::vector<const Instr *> culprits_;
  std::vector<Finding> list_;
};

} // namespace spirnir::interpret
