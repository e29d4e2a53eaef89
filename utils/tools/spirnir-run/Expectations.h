// Holds results against a test's expectations. Each mismatch says where, what was expected and what
// was got. One that fails does not stop the test.
#pragma once

#include "Pictures.h"
#include "Results.h"
#include "Session.h"

namespace spirnir::runner {

class Expectations {
public:
  explicit Expectations(Session &session) : session_(session), test_(session.test) {}

  template <class Expectation>
  void check(const Expectation &expectation, uint32_t line, const interpret::Outcome &outcome) {
    line_ = line;
    outcome_ = &outcome;
    const size_t before = numMismatches_;
    compare(expectation);
    ++(numMismatches_ == before ? numMet_ : numFailed_);
  }

  void printTally() const;
  /// The first few mismatches, then how many more there are.
  llvm::Error takeErrors();
  /// With --image: the first image that was not as expected, as it was then.
  std::optional<Comparison> takeComparison() { return std::move(comparison_); }

private:
  void compare(const ExpectValues &expect);
  void compare(const ExpectPixels &expect);
  void compare(const ExpectSame &expect);
  void compare(const ExpectOutputs &expect);
  void compare(const ExpectEvents &expect);
  void compareElements(const Resource &actual, const Resource &reference);
  /// The message is made only if it will be shown.
  void mismatch(llvm::function_ref<std::string()> message);
  /// Null unless this image is the one to show.
  Comparison *comparisonFor(uint32_t resource);

  Session &session_;
  Test &test_;
  uint32_t line_ = 0;
  const interpret::Outcome *outcome_ = nullptr;
  size_t numMet_ = 0, numFailed_ = 0, numMismatches_ = 0;
  Diagnostics shown_;
  std::optional<Comparison> comparison_;
  uint32_t compared_ = kNone; ///< The resource in comparison_.
};

} // namespace spirnir::runner
