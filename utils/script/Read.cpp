#include "script/Read.h"

#include "script/Scanner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace spirnir::runner {

std::optional<uint32_t> parseTargetEnvironment(llvm::StringRef name) {
  uint32_t minor = llvm::StringSwitch<uint32_t>(name)
                       .Case("vulkan1.0", 0)
                       .Case("vulkan1.1", 3)
                       .Case("vulkan1.1spv1.4", 4)
                       .Case("vulkan1.2", 5)
                       .Cases("vulkan1.3", "vulkan1.4", 6)
                       .Default(kNone);
  if (name.consume_front("spv1.") && name.getAsInteger(10, minor))
    return std::nullopt;
  return minor <= 6 ? std::optional(0x10000 | minor << 8) : std::nullopt;
}

Test readTest(llvm::StringRef text, const Limits &limits, FileReader readFile) {
  Test test(limits);
  Scanner start(text);
  start.nextLine();
  const llvm::StringRef first = start.peek();
  const bool isAmber = text.ltrim().starts_with("#!amber");
  if (!isAmber && !(first.size() > 1 && first[0] == '[' && llvm::isAlpha(first[1]))) {
    if (!first.empty() && llvm::isUpper(first[0]) && first == first.upper())
      start.reject("an AmberScript must start with the line #!amber");
    readCase(text, test);
    return test;
  }
  if (text.size() > limits.moduleBytes)
    failLimit("the script's size", "module-bytes", limits.moduleBytes);
  if (isAmber)
    readAmberScript(text, test, readFile);
  else
    readVkScript(text, test);
  validateScript(test);
  return test;
}

} // namespace spirnir::runner
