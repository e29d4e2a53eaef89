/// What the spirnir tool makes of one file.
#pragma once

#include "Job.h"

#include "tool/Render.h"

namespace spirnir::tool {

struct View {
  Format format = Format::Ir;
  bool annotate = false; ///< Of the IR.

  /// Whether it shows the SPIR-V too, and so cannot merge the shaders of several files.
  bool showsModule() const { return annotate || format == Format::Html || format == Format::Scan; }
};

struct Dump {
  std::string text;
  size_t moduleBytes = 0;
  Translation translation; ///< Empty for a scan.
};

/// Reads, translates and renders one file. Warnings go to `log`.
llvm::Expected<Dump> dumpFile(const Job &job, View view, llvm::StringRef path,
                              llvm::raw_ostream &log);

} // namespace spirnir::tool
