// Prints a function's control flow and instructions. Values and blocks are numbered in program
// order, so the text does not depend on how the IR came about.
#pragma once

#include "text/Listing.h"
#include "text/Symbols.h"

namespace spirnir::text {

/// Adds to the marks unless they are null.
void printBody(const Function &function, const Symbols &symbols, Writer &out,
               std::vector<Mark> *marks);

} // namespace spirnir::text
