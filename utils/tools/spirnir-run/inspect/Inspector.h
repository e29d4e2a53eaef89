// Everything that watches the interpreter for one command: checks, traces and debugPrintfEXT.
#pragma once

#include "DebugPrintf.h"
#include "interpret/observe/Checker.h"

#include "llvm/Support/Error.h"

namespace spirnir::runner {

class Inspector {
public:
  Inspector(const InspectOptions &options, llvm::raw_ostream &os);
  Inspector(const Inspector &) = delete;

  /// A shader as it will run, and the module that it came from, if any. Both must last.
  void add(const ShaderPtr &shader, llvm::StringRef module);
  /// For Job::tracer, once the shaders are added. Null if nothing watches.
  interpret::Observer *observer() { return observers_.empty() ? nullptr : &observers_; }

  /// Adds to the error of a run where it arose.
  void explain(Diagnostic &error, const interpret::Site &site) { sites_.explain(error, site); }
  /// What --check has found since the last call, as errors at the given place.
  llvm::Error takeFindings(llvm::StringRef where);

private:
  InspectOptions options_;
  Sites sites_;
  TraceWriter writer_;
  Tracer tracer_{options_.focus, writer_};
  NanWatch nanWatch_{options_.focus, writer_};
  DebugPrintf printf_;
  bool prints_ = false;
  interpret::Checker checker_;
  interpret::ObserverList observers_;
};

} // namespace spirnir::runner
