#include "tool/ColorFlag.h"

#include "report/Color.h"
#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"

namespace cl = llvm::cl;
using llvm::sys::Process;

namespace spirnir::tool {
namespace {

enum class When { Auto, Always, Never };

/// LLVM has an option of this name too, for its own messages, and one name cannot have two.
cl::opt<When> &makeColorFlag() {
  if (cl::Option *llvmOwn = cl::getRegisteredOptions().lookup("color"))
    llvmOwn->removeArgument();
  static cl::opt<When> flag(
      "color", cl::cat(optionCategory()), cl::ValueOptional, cl::desc("When to colour IR text"),
      cl::values(clEnumValN(When::Auto, "auto", "On a terminal, unless NO_COLOR is set"),
                 clEnumValN(When::Always, "always", "Always"),
                 clEnumValN(When::Always, "", "Always"),
                 clEnumValN(When::Never, "never", "Never")));
  return flag;
}

const cl::opt<When> &colorFlag = makeColorFlag();

bool wantsColor(llvm::StringRef path) {
  if (colorFlag != When::Auto)
    return colorFlag == When::Always;
  return path == "-" && Process::StandardOutIsDisplayed() && Process::GetEnv("TERM") != "dumb" &&
         Process::GetEnv("NO_COLOR").value_or("").empty();
}

} // namespace

llvm::Error writeIr(llvm::StringRef path, llvm::StringRef text) {
  return wantsColor(path) ? writeFile(path, report::colorize(text)) : writeFile(path, text);
}

} // namespace spirnir::tool
