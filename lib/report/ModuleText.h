// A SPIR-V module as text, for the views that show it beside the IR. The library has no
// disassembler, so the caller makes this.
#pragma once

#include "spirnir/Api.h"

#include <string>
#include <vector>

namespace spirnir::report {

/// Its strings may hold any bytes.
struct ModuleText {
  struct SourceLine {
    uint32_t number; ///< As the compiler counted, which `#line` changes.
    std::string text;
  };
  struct File {
    std::string name;
    std::vector<SourceLine> lines; ///< Empty unless the module embeds the source.
  };
  struct Place {
    uint32_t file = kNone; ///< An index into `files`.
    uint32_t line = 0;

    auto operator<=>(const Place &) const = default;
  };
  struct Instruction {
    uint32_t wordOffset;
    std::string text;
    /// Where the module says that it came from.
    Place place;
    /// Where that code is embedded, with an index into `lines`. After `#line`, it is elsewhere.
    Place code;
  };

  std::vector<File> files;
  std::vector<Instruction> instructions; ///< By offset.

  /// Null if no instruction starts there.
  const Instruction *find(uint32_t wordOffset) const;
  /// "a.frag:12: x = y;", without the code where the module lacks it; empty with no place. It is
  /// short, and safe for a terminal.
  std::string describeSource(const Instruction &instruction) const;
};

/// Text of a module as a comment may repeat it: short, on one line, and safe for a terminal.
std::string commentText(std::string_view text);

} // namespace spirnir::report
