// The lists of numbers in a case file. Both functions may fail().
#pragma once

#include "script/Numbers.h"
#include "script/case/Field.h"

namespace spirnir::runner {

/// From an object's "hex" or the key of any other format; empty if it has none.
std::optional<Numbers> readNumbers(Field &object);
const Format &readFormat(const Field &name);

} // namespace spirnir::runner
