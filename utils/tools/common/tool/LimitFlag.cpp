#include "tool/LimitFlag.h"

#include "support/LimitNames.h"
#include "tool/Tool.h"

namespace cl = llvm::cl;

namespace spirnir::tool {

LimitFlag::LimitFlag()
    : settings_("limit", cl::cat(optionCategory()), cl::CommaSeparated,
                cl::value_desc("NAME=VALUE"),
                cl::desc("Change a limit, by the name that its error gives")) {}

llvm::Expected<Limits> LimitFlag::get() const {
  Limits limits;
  for (llvm::StringRef flag : settings_) {
    auto [name, text] = flag.split('=');
    if (uint64_t value = 0; !text.getAsInteger(10, value) && setLimit(limits, name, value))
      continue;
    std::string known;
    Limits defaults;
    forEachLimit(defaults, [&](llvm::StringRef limit, uint64_t value) {
      known += (" " + limit + "=" + llvm::Twine(value)).str();
    });
    return fail(Status::Usage, "",
                "--limit=" + flag +
                    " is not a limit with a value that it can hold; the defaults are" + known);
  }
  return limits;
}

} // namespace spirnir::tool
