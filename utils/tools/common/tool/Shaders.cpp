#include "tool/Shaders.h"

#include "passes/Registry.h"
#include "support/Failure.h"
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

/// "OpLoad at 0x0000012c (a.frag:12): message", with the offset as `spirv-dis --offsets` shows it.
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

} // namespace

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
  Diagnostics diagnostics;
  guarded(diagnostics, [&] {
    runPassList(shader, passes.names, &passes.lowering, observer, passes.target.get());
  });
  if (llvm::Error error = tell(diagnostics, path, log))
    return error;
  return verifyAfter("--passes=" + passes.names, shader, path);
}

} // namespace spirnir::tool
