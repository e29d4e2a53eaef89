// The real changes between two shaders, laid out as a unified diff. docs/dumps.md describes it.
#pragma once

#include "report/diff/Matching.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spirnir::report {

/// Says where in the source the SPIR-V instruction at a word offset is, or gives an empty string.
using Locator = llvm::function_ref<std::string(Side, uint32_t wordOffset)>;

/// Empty if nothing has changed. Everything has the name that it has in the text of `after`.
std::string printDiff(const Outline &before, const Outline &after, Locator locate = nullptr);

/// A fixed amount of what a shader is made of, to find the one among many that it became.
class Sketch {
public:
  explicit Sketch(const Outline &outline);
  /// From 0 for nothing in common to 1.
  double likeness(const Sketch &other) const;

private:
  static constexpr size_t kSize = 128;
  /// The least of the hashes of the lines, in order. They are a sample that all sketches agree on.
  std::vector<uint64_t> hashes_;
};

} // namespace spirnir::report
