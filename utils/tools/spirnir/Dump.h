/// What the spirnir tool makes of one file.
#pragma once

#include "Job.h"

#include "tool/Render.h"

namespace spirnir::tool {

struct View {
  Format format = Format::Ir;
  bool annotate = false;   ///< Of the IR.
  bool keepsGoing = false; ///< Whether a refused module is dumped as far as it is understood.

  /// Whether it shows more of a module than its IR, and so cannot merge the shaders of several.
  bool showsModule() const {
    return annotate || keepsGoing || format == Format::Html || format == Format::Scan;
  }
};

struct Dump {
  std::string text;
  size_t bytes = 0;        ///< Of the module, or of a file that holds none.
  Translation translation; ///< Empty for a scan.
};

/// Reads, translates and renders one file. Warnings go to `log`. After an error, `dump` has what is
/// known, and for any module that could be read, a page that shows the error; with
/// `keepsGoing`, text too.
llvm::Error dumpFile(const Job &job, View view, llvm::StringRef path, llvm::raw_ostream &log,
                     Dump &dump);

} // namespace spirnir::tool
