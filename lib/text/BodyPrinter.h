// Prints a function's control flow and instructions. Values and blocks are numbered in program
// order, so the text does not depend on how the IR came about.
#pragma once

#include "text/Listing.h"
#include "text/Symbols.h"

namespace spirnir::text {

/// What a listing asks of the printer beyond the text. Each may be null.
struct Extras {
  std::vector<Mark> *marks = nullptr;
  LastingNumbers *numbers = nullptr;
  std::vector<Span> *spans = nullptr;
};

void printBody(const Function &function, const Symbols &symbols, Writer &out, Extras extras);

} // namespace spirnir::text
