// A shader's text together with where its lines came from, for views that add to the text.
#pragma once

#include "text/Writer.h"

#include <unordered_map>

namespace spirnir::text {

/// The line that shows an instruction, or that opens a block, an if, a loop or a function.
struct Mark {
  size_t begin;        ///< Where the line starts in the text.
  unsigned indent = 0; ///< Of its block.
  const Instr *instr = nullptr;
  const CfNode *node = nullptr;
  const Function *function = nullptr;

  /// Of the SPIR-V instruction behind the line, or 0.
  uint32_t wordOffset() const {
    if (const auto *construct = dyn_cast<Construct>(node))
      return construct->wordOffset();
    return instr ? instr->wordOffset() : 0;
  }
};

struct Listing {
  std::string text;
  std::vector<Mark> marks; ///< In the order of the text.
  std::vector<Span> spans; ///< Only from listWithSpans().

  /// Calls `visit(line, mark)` for each line, without its line break. The mark may be null.
  template <class Visit> void forEachLine(Visit visit) const {
    auto mark = marks.begin();
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = text.find('\n', begin);
      bool isMarked = mark != marks.end() && mark->begin == begin;
      visit(std::string_view(text).substr(begin, end - begin), isMarked ? &*mark++ : nullptr);
    }
  }
};

/// The text is that of printText().
Listing list(std::span<const ShaderPtr> shaders);
Listing listWithSpans(const Shader &shader);

/// Numbers that values and blocks keep from one listing of a shader to the next, so that a line
/// which no pass touched stays the same. They are unique in the whole shader.
struct LastingNumbers {
  std::unordered_map<const Instr *, uint32_t> values;
  std::unordered_map<const Block *, uint32_t> blocks;
};
Listing list(const Shader &shader, LastingNumbers &numbers);

} // namespace spirnir::text
