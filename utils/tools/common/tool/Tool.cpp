#include "tool/Tool.h"

#include "tool/TemporaryFile.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"

#include <cstdio>
#include <cstdlib>

using namespace llvm;

namespace spirnir::tool {
namespace {

StringRef toolName = "spirnir";

class Failure : public ErrorInfo<Failure> {
public:
  static inline char ID;

  Failure(Status status, std::string text) : status_(status), text_(std::move(text)) {}

  Status status() const { return status_; }
  void log(raw_ostream &os) const override { os << text_; }
  std::error_code convertToErrorCode() const override { return inconvertibleErrorCode(); }

private:
  Status status_;
  std::string text_;
};

[[noreturn]] void exitOutOfMemory() {
  errs() << toolName << ": error: out of memory\n";
  TemporaryFile::removeAll();
  std::_Exit(static_cast<int>(Status::Refused));
}

/// At exit, since --help and --version never return.
void checkStandardOutput() {
  outs().flush();
  if (outs().has_error())
    std::_Exit(static_cast<int>(
        report(fail(Status::Usage, "<stdout>", "cannot write: " + outs().error().message()))));
}

/// LLVM Support brings options of its own, such as --color and --stats, that do nothing here.
void removeForeignOptions() {
  cl::HideUnrelatedOptions(optionCategory());
  std::vector<cl::Option *> foreign;
  for (const auto &entry : cl::getRegisteredOptions())
    if (entry.second->getOptionHiddenFlag() == cl::ReallyHidden)
      foreign.push_back(entry.second);
  for (cl::Option *option : foreign)
    option->removeArgument();
}

} // namespace

Error fail(Status status, const Twine &where, const Twine &message, ArrayRef<std::string> notes) {
  std::string place = where.str();
  std::string text =
      printable((Twine(place.empty() ? toolName : place) + ": error: " + message).str());
  for (const std::string &note : notes)
    text += '\n' + printable(note);
  return make_error<Failure>(status, std::move(text));
}

Status report(Error error, raw_ostream &os) {
  Status status = Status::Success;
  handleAllErrors(
      std::move(error),
      [&](const Failure &failure) {
        os << failure.message() << '\n';
        status = std::max(status, failure.status());
      },
      [&](const ErrorInfoBase &other) {
        os << toolName << ": error: " << printable(other.message()) << '\n';
        status = std::max(status, Status::Refused);
      });
  return status;
}

std::string gistOf(StringRef reported) {
  return reported.split(": error: ").second.split('\n').first.str();
}

std::string printable(StringRef text) {
  std::string result;
  raw_string_ostream os(result);
  for (const UTF8 *at = text.bytes_begin(); at != text.bytes_end();) {
    const UTF8 *next = at;
    UTF32 code = 0;
    if (convertUTF8Sequence(&next, text.bytes_end(), &code, strictConversion) == conversionOK &&
        sys::unicode::isPrintable(static_cast<int>(code))) {
      os.write(reinterpret_cast<const char *>(at), next - at);
      at = next;
    } else {
      os << "\\x" << format_hex_no_prefix(*at++, 2);
    }
  }
  return result;
}

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory category("Options");
  return category;
}

StringRef takeOptionName(StringRef name) {
  if (cl::Option *other = cl::getRegisteredOptions().lookup(name))
    other->removeArgument();
  return name;
}

int runTool(int argc, char **argv, StringRef overview, function_ref<Status()> body) {
  toolName = sys::path::filename(argv[0]);
  install_bad_alloc_error_handler([](void *, const char *, bool) { exitOutOfMemory(); });
  TemporaryFile::removeAllOnSignal();
  // The streams are made first, so that they outlive the handler.
  outs().flush();
  errs().flush();
  std::atexit(checkStandardOutput);
  removeForeignOptions();
  cl::SetVersionPrinter([](raw_ostream &os) { os << toolName << " " SPIRNIR_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(argc, argv, overview, &errs()))
    return static_cast<int>(Status::Usage);
  try {
    return static_cast<int>(body());
  } catch (const std::bad_alloc &) {
    exitOutOfMemory();
  }
}

} // namespace spirnir::tool
