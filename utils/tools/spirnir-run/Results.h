// What came of a run: printed, and held against the case's expectations.
#pragma once

#include "Case.h"

namespace spirnir::runner {

/// The buffers, the outputs that were written, and the events.
void printResults(const Case &test, const interpret::Outcome &outcome, llvm::raw_ostream &os);

/// A line for each of the first few values that differ, then how many more do.
std::vector<std::string> findMismatches(const Case &test, const interpret::Outcome &outcome);

} // namespace spirnir::runner
