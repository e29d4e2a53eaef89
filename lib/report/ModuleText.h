// A SPIR-V module as text, for the views that show it beside the IR. The library has no
// disassembler, so the caller makes this.
#pragma once

#include "spirnir/Api.h"

#include <string>
#include <vector>

namespace spirnir::report {

/// Its strings may hold any bytes.
struct ModuleText {
  struct File {
    std::string name;
    std::vector<std::string> lines; ///< Empty unless the module embeds the source.
  };
  struct Place {
    uint32_t file = kNone; ///< An index into `files`.
    uint32_t line = 0;     ///< From 1.

    bool operator==(const Place &) const = default;
  };
  struct Instruction {
    uint32_t wordOffset;
    std::string text;
    Place place;
  };

  std::vector<File> files;
  std::vector<Instruction> instructions; ///< By offset.
};

} // namespace spirnir::report
