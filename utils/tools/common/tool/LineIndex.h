/// Finds the embedded line that a module means by a file and a line number.
///
/// A module counts lines as its compiler did, and `#line` changes both the number and the file. It
/// may even give several lines the same place, which only the code around them tells apart.
#pragma once

#include "report/ModuleText.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace spirnir::tool {

class LineIndex {
public:
  using Place = report::ModuleText::Place;

  /// Gives each file the lines of its source. The files must outlive the index.
  LineIndex(llvm::ArrayRef<std::string> sources, std::span<report::ModuleText::File> files);

  /// The file and the index of the line, if it is embedded. `function` is the OpName of the
  /// instruction's function, and `previous` the last line that was found.
  Place find(Place named, llvm::StringRef function, Place previous) const;

private:
  struct Candidate {
    Place embedded;
    llvm::StringRef function; ///< That the line declares or lies in; empty for none.
  };
  void addFile(uint32_t index, report::ModuleText::File &file);

  llvm::StringMap<uint32_t> filesByName_;
  /// Of the lines that hold code.
  std::map<Place, std::vector<Candidate>> candidates_;
};

} // namespace spirnir::tool
