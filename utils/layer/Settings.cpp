#include "Settings.h"

#include "tool/Files.h"
#include "tool/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <cstdio>

using namespace llvm;

namespace spirnir::layer {
namespace {

std::string variable(StringRef name) { return sys::Process::GetEnv(name).value_or(""); }

/// A variable with two values, of which `off` is the default.
Error readSwitch(StringRef name, StringRef off, StringRef on, bool &isOn) {
  std::string value = variable(name);
  isOn = value == on;
  if (isOn || value.empty() || value == off)
    return Error::success();
  return createStringError(name + " is '" + value + "', not " + off + " or " + on);
}

} // namespace

void log(const Twine &message) {
  // One call, so that the lines of several threads do not mix.
  std::fprintf(stderr, "spirnir layer: %s\n", tool::printable(message.str()).c_str());
}

Expected<Settings> Settings::fromEnvironment() {
  Settings settings{variable("SPIRNIR_LAYER_PASSES"), variable("SPIRNIR_LAYER_DUMP")};
  if (Error error = readSwitch("SPIRNIR_LAYER_ON_ERROR", "keep", "fail", settings.failOnError))
    return error;
  if (Error error = readSwitch("SPIRNIR_LAYER_MODE", "rewrite", "capture", settings.captureOnly))
    return error;
  if (Error error = readSwitch("SPIRNIR_LAYER_LINK", "0", "1", settings.links))
    return error;
  if (settings.captureOnly && settings.dumpFolder.empty())
    return createStringError("SPIRNIR_LAYER_MODE=capture needs a folder in SPIRNIR_LAYER_DUMP");
  if (!settings.dumpFolder.empty())
    if (std::error_code error = sys::fs::create_directories(settings.dumpFolder))
      return createStringError("cannot make SPIRNIR_LAYER_DUMP, " + settings.dumpFolder + ": " +
                               error.message());
  return settings;
}

void Settings::dump(const Twine &name, StringRef bytes) const {
  if (dumpFolder.empty())
    return;
  if (Error error = tool::writeFile((dumpFolder + "/" + name).str(), bytes))
    log(toString(std::move(error)));
}

} // namespace spirnir::layer
