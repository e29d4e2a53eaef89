// Colours IR text for a terminal. It works on the finished text, so printing pays nothing for it.
#pragma once

#include <string>

namespace spirnir::report {

/// The same text, with ANSI escape sequences around its tokens.
std::string colorize(std::string_view text);
/// The same for a diff.
std::string colorizeDiff(std::string_view text);

} // namespace spirnir::report
