#include "tool/OutputFlags.h"

#include "report/Color.h"
#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/Support/Process.h"

namespace cl = llvm::cl;
using llvm::sys::Process;

namespace spirnir::tool {

OutputFlags::OutputFlags()
    : path_("o", cl::cat(optionCategory()), cl::init("-"), cl::value_desc("OUT"),
            cl::desc("Write here rather than to standard output")),
      color_(takeOptionName("color"), cl::cat(optionCategory()), cl::ValueOptional,
             cl::desc("When to colour IR text"),
             cl::values(clEnumValN(When::Auto, "auto", "On a terminal, unless NO_COLOR is set"),
                        clEnumValN(When::Always, "always", "Always"),
                        clEnumValN(When::Always, "", "Always"),
                        clEnumValN(When::Never, "never", "Never"))) {}

bool OutputFlags::wantsColor(bool isTerminal) const {
  if (color_ != When::Auto)
    return color_ == When::Always;
  return isTerminal && Process::GetEnv("TERM") != "dumb" &&
         Process::GetEnv("NO_COLOR").value_or("").empty();
}

llvm::Error OutputFlags::write(Format format, llvm::StringRef contents) const {
  bool isTerminal = path() == "-" && Process::StandardOutIsDisplayed();
  if (!isText(format) && isTerminal)
    return fail(Status::Usage, "", "a binary is not for a terminal; name a file with -o");
  if (format == Format::Ir && wantsColor(isTerminal))
    return writeFile(path(), report::colorize(contents));
  if (format == Format::Diff && wantsColor(isTerminal))
    return writeFile(path(), report::colorizeDiff(contents));
  return writeFile(path(), contents);
}

} // namespace spirnir::tool
