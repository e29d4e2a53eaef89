// What came of a case, in words.
#pragma once

#include "script/Test.h"

#include "llvm/Support/raw_ostream.h"

namespace spirnir::runner {

std::string describePort(const interpret::Port &port);
std::vector<std::string> describeEvents(const interpret::Outcome &outcome);

/// The buffers and images, the outputs that were written, and the events.
void printResults(const Test &test, const interpret::Outcome &outcome, llvm::raw_ostream &os);

} // namespace spirnir::runner
