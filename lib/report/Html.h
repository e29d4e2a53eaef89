// Pages that need no other file and no network. Each is fixed markup and script from page/, with
// its data as JSON; the script puts that data into the page as text only, never as markup.
#pragma once

#include "report/History.h"
#include "report/ModuleText.h"

#include <deque>

namespace spirnir::report {

/// One module: its source, its SPIR-V, and the IR of each entry point through the passes. One that
/// was refused has its errors among the problems, and may have no entry point. `leftOut` are the
/// word offsets of the instructions that its IR lacks because of those errors.
std::string printHtml(std::string_view title, const ModuleText &module, const Diagnostics &problems,
                      std::span<const uint32_t> leftOut, const std::deque<History> &entryPoints);

/// The index of a batch, written a row at a time so that nothing grows with the batch.
class IndexWriter {
public:
  struct Row {
    std::string_view file;
    std::string_view page; ///< Relative to the index; empty if the file has none.
    std::string_view stages;
    size_t bytes, instructions, warnings;
    std::string_view error;
  };
  struct Pipeline {
    struct Stage {
      std::string file; ///< That of its module's row.
      std::string stage, entryPoint, values;
    };
    std::string file, kind;
    std::vector<Stage> stages;
  };

  explicit IndexWriter(llvm::raw_ostream &os);
  void add(const Row &row);
  void add(const Pipeline &pipeline);
  void finish();

private:
  llvm::raw_ostream &os_;
  llvm::json::OStream json_;
};

} // namespace spirnir::report
