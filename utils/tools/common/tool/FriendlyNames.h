/// Names for the IDs of assembly text, in the style of spirv-dis: "%color", "%v4float", "%int_n1".
///
/// SPIRV-Tools has its own, but takes quadratic time where names repeat or types nest.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace spirnir::tool {

class FriendlyNames {
public:
  /// Takes each instruction of a module in order, as text with numeric IDs.
  void learn(llvm::StringRef instruction);
  /// The same text with names. Call it once all are learnt.
  std::string apply(llvm::StringRef instruction) const;

private:
  std::string suggest(llvm::StringRef result, llvm::ArrayRef<llvm::StringRef> words) const;
  void give(llvm::StringRef id, llvm::StringRef suggestion);
  /// Of "%12"; without the "%".
  std::string nameOf(llvm::StringRef id) const;

  llvm::StringMap<llvm::StringRef> names_; ///< By "%12".
  /// The names in use, each with the suffix for its next namesake.
  llvm::StringMap<uint32_t> taken_;
};

} // namespace spirnir::tool
