// Pages that need no other file and no network. Each is fixed markup and script from page/, with
// its data as JSON; the script puts that data into the page as text only, never as markup.
#pragma once

#include "report/History.h"
#include "report/ModuleText.h"

#include <deque>

namespace spirnir::report {

/// One module: its source, its SPIR-V, and the IR of each entry point through the passes.
std::string printHtml(std::string_view title, const ModuleText &module, const Diagnostics &warnings,
                      const std::deque<History> &entryPoints);

/// The index of a batch, written a row at a time so that nothing grows with the batch.
class IndexWriter {
public:
  struct Row {
    std::string_view file;
    std::string_view page; ///< Relative to the index; empty if the file failed.
    std::string_view stages;
    size_t bytes, instructions, warnings;
    std::string_view error;
  };

  explicit IndexWriter(llvm::raw_ostream &os);
  void add(const Row &row);
  void finish();

private:
  llvm::raw_ostream &os_;
  llvm::json::OStream json_;
};

} // namespace spirnir::report
