#include "tool/Shaders.h"

#include "passes/Registry.h"
#include "report/diff/Diff.h"
#include "support/Failure.h"
#include "text/Syntax.h"
#include "tool/Files.h"

#include "llvm/Support/Format.h"

namespace spirnir::tool {
namespace {

void printLine(llvm::raw_ostream &os, const Diagnostic &diagnostic) {
  os << ':' << diagnostic.line;
  if (diagnostic.column)
    os << ':' << diagnostic.column;
}

/// The input, with the line where it is IR text.
std::string place(const Diagnostic &diagnostic, llvm::StringRef path) {
  std::string text = displayName(path).str();
  llvm::raw_string_ostream os(text);
  if (diagnostic.line && !diagnostic.byteOffset)
    printLine(os, diagnostic);
  return text;
}

/// For --print-changed. It stands between the passes and whoever else watches them.
class ChangePrinter final : public PassObserver {
public:
  ChangePrinter(llvm::raw_ostream &log, PassObserver *next) : log_(log), next_(next) {}

  void beforePass(const Pass &pass, const Shader &shader) override {
    if (!before_)
      before_.emplace(shader);
    if (next_)
      next_->beforePass(pass, shader);
  }

  bool afterPass(const Pass &pass, const Shader &shader, bool progress) override {
    bool goesOn = !next_ || next_->afterPass(pass, shader, progress);
    if (progress && before_) {
      report::Outline after(shader);
      if (std::string changes = report::printDiff(*before_, after); !changes.empty())
        log_ << concat("// After ", pass.name, ", in ", titleOf(shader), "\n", changes, "\n");
      before_ = std::move(after);
    }
    return goesOn;
  }

private:
  llvm::raw_ostream &log_;
  PassObserver *next_;
  std::optional<report::Outline> before_;
};

} // namespace

std::string describe(const Diagnostic &diagnostic) {
  if (!diagnostic.byteOffset)
    return diagnostic.message;
  std::string text = diagnostic.opcode.empty() ? "at " : diagnostic.opcode + " at ";
  llvm::raw_string_ostream os(text);
  os << llvm::format_hex(diagnostic.byteOffset, 10);
  if (diagnostic.line) {
    os << " (" << diagnostic.file;
    printLine(os, diagnostic);
    os << ')';
  }
  os << ": " << diagnostic.message;
  return text;
}

std::string titleOf(const Shader &shader) {
  return concat(shader.stage(), " ", text::spelt(shader.name()));
}

llvm::Error tell(const Diagnostics &diagnostics, llvm::StringRef path, llvm::raw_ostream &log) {
  llvm::Error errors = llvm::Error::success();
  for (const Diagnostic &diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::Warning)
      log << printable(place(diagnostic, path) + ": warning: " + describe(diagnostic)) + '\n';
    else
      errors = llvm::joinErrors(
          std::move(errors), fail(Status::Refused, place(diagnostic, path), describe(diagnostic)));
  }
  return errors;
}

llvm::Error verifyAfter(const llvm::Twine &step, const Shader &shader, llvm::StringRef path) {
  Diagnostics diagnostics;
  if (verify(shader, diagnostics))
    return llvm::Error::success();
  return fail(Status::Fault, displayName(path),
              "internal fault: the IR does not verify after " + step + ": " +
                  describe(diagnostics.back()));
}

llvm::Error runPassesAndVerify(Shader &shader, const PassPlan &passes, llvm::StringRef path,
                               llvm::raw_ostream &log, PassObserver *observer) {
  if (passes.names.empty())
    return llvm::Error::success();
  ChangePrinter changes(log, observer);
  if (passes.printChanged)
    observer = &changes;
  Diagnostics diagnostics;
  guarded(diagnostics, [&] {
    runPassList(shader, passes.names, &passes.lowering, observer, passes.target.get());
  });
  if (llvm::Error error = tell(diagnostics, path, log))
    return error;
  return verifyAfter("--passes=" + passes.names, shader, path);
}

} // namespace spirnir::tool
