#include "report/Stats.h"
#include "support/Failure.h"
#include "text/Syntax.h"

namespace spirnir::report {
namespace {

/// In the order of InstrKind.
constexpr std::string_view kKinds[] = {"alu",        "deref", "intrinsic", "tex", "call",
                                       "load_const", "undef", "phi",       "jump"};
static_assert(std::size(kKinds) == static_cast<size_t>(InstrKind::Jump) + 1);

/// Quoted as RFC 4180 says, and kept from being a formula in a spreadsheet.
std::string cell(std::string_view name) {
  std::string text = text::escaped(name);
  if (text.size() > 1 && text.find_first_of("=+-@") == 0)
    text.insert(0, "'");
  if (text.find_first_of(",\"") == std::string::npos)
    return text;
  std::string quoted = "\"";
  for (char c : text)
    quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

} // namespace

std::string statsHeader() {
  std::string line = "file,entry_point,stage,instructions";
  for (std::string_view kind : kKinds)
    line += concat(",", kind);
  return line + '\n';
}

std::string statsRow(std::string_view file, const Shader &shader) {
  size_t counts[std::size(kKinds)] = {};
  for (const Function *function : shader.functions())
    for (const Block *block : function->blocks())
      for (const Instr *instr : block->instrs())
        ++counts[static_cast<size_t>(instr->kind())];
  std::string line = concat(cell(file), ",", cell(shader.name()), ",", shader.stage(), ",",
                            shader.countInstructions());
  for (size_t count : counts)
    line += concat(",", count);
  return line + '\n';
}

} // namespace spirnir::report
