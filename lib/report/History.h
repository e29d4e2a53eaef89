// One shader's text after translation and after each pass, for the HTML page to step through.
//
// A pass leaves most lines alone, so each distinct line is kept once, and a step is runs of line
// numbers. A line is the same from step to step only if it shows the same node with the same text;
// what a pass changed is then the difference of two sets.
#pragma once

#include "passes/Registry.h"
#include "report/Json.h"
#include "support/Scratch.h"
#include "text/Listing.h"

#include "llvm/ADT/DenseMap.h"

namespace spirnir::report {

class History final : public PassObserver {
public:
  /// Records the first step, and the interface before any pass lowers it.
  explicit History(const Shader &translated);

  bool afterPass(const Pass &pass, const Shader &shader, bool progress) override;
  void write(llvm::json::OStream &json) const;

private:
  struct Line {
    llvm::StringRef text; ///< Without indentation.
    uint32_t wordOffset;
    uint32_t node; ///< The same for all the lines that one node has had, and 0 with no node.
  };
  struct Run {
    uint32_t first, count;
  };
  struct Step {
    std::string_view name;
    size_t instructions;
    std::vector<Run> runs; ///< Empty if the pass changed nothing.
  };

  void record(std::string_view name, const Shader &shader);
  uint32_t intern(const void *owner, Line line);

  std::string name_;
  Stage stage_;
  std::string variables_; ///< As JSON.
  text::LastingNumbers numbers_;
  Arena strings_{{}, SIZE_MAX};
  llvm::DenseMap<std::pair<const void *, llvm::StringRef>, uint32_t> lineNumbers_;
  llvm::DenseMap<const void *, uint32_t> nodeNumbers_;
  std::vector<Line> lines_;
  std::vector<Step> steps_;
};

} // namespace spirnir::report
