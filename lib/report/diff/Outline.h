// A shader's text as a graph of lines, which is what a diff compares. It outlives the shader.
//
// A line's label is its text without the names of other things, and its operands are the lines
// that define those. So no number that the printer gave counts, and whatever the printer learns to
// print is compared with no change here.
#pragma once

#include "text/Listing.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringRef.h"

#include <bit>

namespace spirnir::report {

class Outline {
public:
  enum class Role : uint8_t {
    Declaration, ///< Its place among the others means nothing.
    Leaf,        ///< Likewise: a constant, an undef or a variable's deref.
    Pure,        ///< It may stand anywhere in its block.
    Ordered,     ///< Any other instruction, control flow, or a struct's member.
  };
  struct Range {
    uint32_t begin = 0, end = 0;
  };
  struct Line {
    Range text, symbols, operands;
    Role role = Role::Declaration;
    bool isFunction = false;
    uint32_t wordOffset = 0;
    /// The function or struct that it is in, or else itself.
    uint32_t head = 0;
    /// Of a function or struct, whose lines follow it: the line after them.
    uint32_t endOfBody = 0;
    uint32_t block = kNone;
    /// For a line that says little itself, such as "}": the line that led to it.
    uint32_t lead = kNone;
    uint64_t label = 0;
    /// What stays the same when the line is edited: a declaration's name, an instruction's op.
    uint64_t gist = 0;
  };
  /// Where the text names the thing that a line defines.
  struct Symbol {
    Range text;
    uint32_t line;
  };

  explicit Outline(const Shader &shader);

  uint32_t size() const { return static_cast<uint32_t>(lines_.size()); }
  const Line &operator[](uint32_t line) const { return lines_[line]; }
  /// The lines that are in no function or struct.
  llvm::ArrayRef<uint32_t> heads() const { return heads_; }
  auto body(uint32_t head) const { return llvm::seq(head + 1, lines_[head].endOfBody); }
  uint32_t entryPoint() const { return entryPoint_; }

  llvm::StringRef text(Range range) const {
    return llvm::StringRef(text_).slice(range.begin, range.end);
  }
  llvm::ArrayRef<uint32_t> operands(uint32_t line) const {
    return slice(operands_, lines_[line].operands);
  }
  /// In the order of the text, with those of its definition and its remarks.
  llvm::ArrayRef<Symbol> symbols(uint32_t line) const {
    return slice(symbols_, lines_[line].symbols);
  }
  /// Of what the line defines.
  llvm::StringRef name(uint32_t line) const;

private:
  class Reader;
  template <class T> static llvm::ArrayRef<T> slice(const std::vector<T> &all, Range range) {
    return llvm::ArrayRef(all).slice(range.begin, range.end - range.begin);
  }

  std::string text_;
  std::vector<Line> lines_;
  std::vector<Symbol> symbols_;
  std::vector<uint32_t> operands_, heads_;
  uint32_t entryPoint_ = kNone;
};

/// A hash of two hashes, in their order. It is the same on every run, so diffs are too.
inline uint64_t mixHashes(uint64_t first, uint64_t second) {
  uint64_t product = (std::rotl(first, 23) ^ second) * 0x9e3779b97f4a7c15;
  return product ^ product >> 32;
}

} // namespace spirnir::report
