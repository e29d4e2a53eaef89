// What --image writes: a picture, and where it is not as expected.
#pragma once

#include "script/Png.h"
#include "script/Test.h"

#include "llvm/Support/Error.h"

namespace spirnir::runner {

struct Comparison {
  /// Of the image's first level and layer. An integer counts in 255ths, and depth is grey.
  explicit Comparison(const graphics::Image &image);
  /// Paints a texel red in the difference, if the picture shows it.
  void mark(uint64_t texel);

  Picture picture;
  Picture difference; ///< It starts as the picture in dim grey.
};

/// Of the last draw's or clear's first colour attachment, or else of the last image declared.
std::optional<Comparison> lastPicture(Test &test);

/// The difference of NAME.png goes to NAME.diff.png.
llvm::Error writeComparison(const Comparison &comparison, llvm::StringRef path);

} // namespace spirnir::runner
