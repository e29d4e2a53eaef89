// The library's promise, as something that can fail: any input gives a diagnostic or IR that
// verifies, and every later step takes that IR.
#pragma once

#include <span>
#include <string>

namespace spirnir::fuzz {

struct Outcome {
  bool accepted = false;
  /// How the promise was broken; empty if it was kept.
  std::string fault;
};

Outcome exerciseModule(std::span<const std::byte> bytes);
Outcome exerciseText(std::string_view text);
Outcome exerciseBinary(std::span<const std::byte> bytes);
Outcome exerciseTarget(std::string_view json, std::string_view text);

/// For libFuzzer: aborts on a fault.
void require(const Outcome &outcome);

} // namespace spirnir::fuzz
