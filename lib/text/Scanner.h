// Reads the small pieces of the text form. There is no token stream: the parser asks for what it
// expects. The scanner always rests on the first character of a piece, past spaces and comments.
#pragma once

#include "support/Failure.h"
#include "text/Fields.h"

namespace spirnir::text {

/// In bytes from the start of the text.
using Position = size_t;

struct Shape {
  unsigned bitSize = 0;
  unsigned numComponents = 0;

  explicit operator bool() const { return bitSize != 0; }
  bool operator==(const Shape &) const = default;
};

/// How a struct, variable or function is referred to: its name, and perhaps "#n".
struct Symbol {
  Position at;
  std::string name;
  uint32_t repetition = kNone;

  /// Equal for equal symbols only.
  std::string key() const;
  std::string spelling() const;
};

class Scanner {
public:
  explicit Scanner(std::string_view text) : text_(text) {}
  /// Moves to the first piece, which can fail.
  void start() { advance(0); }

  Position position() const { return at_; }
  /// To a position that it has had.
  void seek(Position position) { at_ = position; }
  bool atEnd() const { return at_ == text_.size(); }
  /// Zero at the end.
  char peek() const { return atEnd() ? '\0' : text_.data()[at_]; }
  /// Letters, digits and underscores; empty before anything else.
  std::string_view peekWord() const { return wordAt(at_); }

  /// These take punctuation or a whole word.
  bool accept(char punctuation);
  bool accept(std::string_view piece);
  void expect(char punctuation);
  void expect(std::string_view piece);

  std::string_view word(std::string_view what);
  /// The word in "%word" or "$word".
  std::string_view wordAfter(char sigil, std::string_view what);
  /// An identifier or a quoted string.
  std::string name();
  Symbol symbol();
  uint32_t number(unsigned bitSize = 32);
  uint64_t literal(unsigned bitSize, std::optional<ScalarKind> kind = std::nullopt);
  /// Whether a parenthesis and then a literal come next.
  bool atLiteralList();
  Shape shape();

  /// The index of the next word among the names.
  uint32_t choice(std::span<const std::string_view> names, std::string_view what);
  template <NamedEnum E> E enumerator(std::string_view what) {
    return static_cast<E>(choice(EnumNames<E>::all, what));
  }

  /// Calls `item` for each of "(a, b, c)". The list may be empty, and may end in a comma.
  template <class Item> void list(Item item) {
    expect('(');
    for (bool more = true; more && peek() != ')'; more = accept(','))
      item();
    closeList(')');
  }
  /// A list of fields in parentheses, if one comes next.
  void optionalFields(const Fields &fields);
  /// Fields, with commas between them, up to and with the closing bracket.
  void fieldsUntil(char close, const Fields &fields);
  /// Passes over an opening bracket and everything up to its match.
  void skipBracketed(char open, char close);

  template <class... Pieces> [[noreturn]] void failAt(Position at, const Pieces &...pieces) const {
    throw Failure{located(at, concat(pieces...))};
  }
  /// Says what was expected here, and what is here instead.
  [[noreturn]] void expected(std::string_view what) const;
  Diagnostic located(Position at, std::string message) const;

private:
  std::string_view wordAt(Position at) const;
  /// Takes some bytes, and the spaces and comments after them.
  void advance(size_t bytes);
  void closeList(char close);
  std::string string();
  char escape(Position &at) const;
  void field(const Fields &fields, uint32_t &seen);
  uint32_t fieldValue(const Field &field);

  std::string_view text_;
  Position at_ = 0;
  Position endOfLast_ = 0; ///< Of the last piece taken.
};

} // namespace spirnir::text
