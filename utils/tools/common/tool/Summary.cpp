#include "tool/Summary.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using llvm::errs;

namespace spirnir::tool {
namespace {

constexpr size_t kMostExamples = 3, kMostCauses = 200;

/// The message without what differs from file to file: places, IDs, names and numbers.
std::string causeOf(std::string message) {
  static const std::pair<llvm::Regex, const char *> kRewrites[] = {
      {llvm::Regex("( |^)at 0x[0-9a-f]+( \\([^)]*\\))?"), ""},
      {llvm::Regex("^: "), ""},
      {llvm::Regex("%[0-9]+( \"[^\"]*\")?"), "%ID"},
      {llvm::Regex("([ (])(0x[0-9a-f]+|[0-9]+)([ ,;:)]|$)"), "\\1N\\3"},
  };
  for (const auto &[pattern, replacement] : kRewrites)
    while (pattern.match(message))
      message = pattern.sub(replacement, message);
  return message;
}

} // namespace

void Summary::clearProgress() const {
  if (total_)
    errs() << "\r\x1b[K";
}

void Summary::add(llvm::StringRef path, Status status, llvm::StringRef messages,
                  llvm::StringRef error, bool hasWarnings) {
  ++numFiles_;
  numWarned_ += hasWarnings;
  status_ = std::max(status_, status);
  if (status != Status::Success) {
    ++numFailed_;
    std::string text = causeOf(error.take_front(500).str());
    Cause &cause =
        causes_[causes_.size() < kMostCauses || causes_.contains(text) ? text : "others"];
    if (++cause.count <= kMostExamples)
      cause.examples.push_back(printable(path));
  }
  if (!messages.empty()) {
    clearProgress();
    errs() << messages;
  }
  if (auto now = std::chrono::steady_clock::now(); total_ && now >= nextProgress_) {
    nextProgress_ = now + std::chrono::milliseconds(100);
    clearProgress();
    errs() << llvm::formatv("{0} of {1} files, {2} failed", numFiles_, *total_, numFailed_);
  }
}

void Summary::finish() {
  errs() << llvm::formatv("{0} {1}: {2} done, {3} with warnings, {4} failed\n", numFiles_,
                          numFiles_ == 1 ? "file" : "files", numFiles_ - numFailed_, numWarned_,
                          numFailed_);
  std::vector<std::pair<std::string, Cause>> causes(causes_.begin(), causes_.end());
  std::ranges::stable_sort(causes, std::greater(), [](auto &entry) { return entry.second.count; });
  for (const auto &[text, cause] : causes) {
    errs() << llvm::formatv("{0,7}  {1}\n", cause.count, text);
    for (const std::string &example : cause.examples)
      errs() << "           " << example << '\n';
    if (cause.count > kMostExamples)
      errs() << "           and " << cause.count - kMostExamples << " more\n";
  }
}

} // namespace spirnir::tool
