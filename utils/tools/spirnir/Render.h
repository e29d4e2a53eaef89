/// The forms that the spirnir tool writes.
#pragma once

#include "Job.h"

namespace spirnir::tool {

/// None is for when only the shaders are wanted.
enum class Format { Ir, Json, Spirv, Dot, Html, Scan, None };

struct View {
  Format format = Format::Ir;
  bool annotate = false; ///< Of the IR.

  /// Whether it shows the SPIR-V too, and so cannot merge the shaders of several files.
  bool showsModule() const { return annotate || format == Format::Html || format == Format::Scan; }
};

/// One document that holds all the shaders, in a format that needs nothing else. An error names
/// `path`.
llvm::Expected<std::string> render(std::span<const ShaderPtr> shaders, Format format,
                                   llvm::StringRef path);

struct Dump {
  std::string text;
  size_t moduleBytes = 0;
  Translation translation; ///< Empty for a scan.
};

/// Reads, translates and renders one file. Warnings go to `log`.
llvm::Expected<Dump> dumpFile(const Job &job, View view, llvm::StringRef path,
                              llvm::raw_ostream &log);

} // namespace spirnir::tool
