// Reads the small pieces of the text form. There is no token stream: the parser asks for what it
// expects. The scanner always rests on the first character of a piece, past spaces and comments.
#pragma once

#include "support/Failure.h"
#include "text/Fields.h"
#include "text/NameTable.h"
#include "text/Syntax.h"

#include <forward_list>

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
  std::string_view name;
  uint32_t repetition = kNone;

  std::string spelling() const;
};

class Scanner {
public:
  explicit Scanner(std::string_view text)
      : text_(text), at_(text.data()), end_(at_ + text.size()), endOfLast_(at_),
        hasCarriageReturn_(text.find('\r') != std::string_view::npos) {}
  /// Moves to the first piece, which can fail.
  void start() { advance(0); }

  Position position() const { return at_ - text_.data(); }
  /// To a position that it has had.
  void seek(Position position) { at_ = text_.data() + position; }
  bool atEnd() const { return at_ == end_; }
  /// Zero at the end.
  char peek() const { return atEnd() ? '\0' : *at_; }
  /// Letters, digits and underscores; empty before anything else.
  std::string_view peekWord() const {
    const char *end = at_;
    while (end != end_ && isWordChar(*end))
      ++end;
    return {at_, end};
  }

  /// These take punctuation or a whole word.
  bool sees(std::string_view piece) const {
    if (peek() != piece[0] || !std::string_view(at_, end_).starts_with(piece))
      return false;
    const char *after = at_ + piece.size();
    return after == end_ || !isWordChar(piece[0]) || !isWordChar(*after);
  }
  bool accept(char punctuation) { return peek() == punctuation && advance(1); }
  /// Inlined, the piece is a constant, and needs no call to be compared.
  [[gnu::always_inline]] bool accept(std::string_view piece) {
    return peek() == piece[0] && sees(piece) && advance(piece.size());
  }
  void expect(char punctuation) {
    if (!accept(punctuation))
      expectedPiece("", {&punctuation, 1});
  }
  void expect(std::string_view piece) {
    if (!accept(piece))
      expectedPiece("", piece);
  }

  std::string_view word(std::string_view what) {
    std::string_view found = peekWord();
    if (found.empty())
      expected(what);
    advance(found.size());
    return found;
  }
  /// The word in "%word" or "$word".
  std::string_view wordAfter(char sigil, std::string_view what) {
    if (peek() != sigil)
      expected(what);
    ++at_;
    return word(what);
  }
  /// An identifier or a quoted string. It lives as long as the scanner and its text.
  std::string_view name();
  Symbol symbol();
  uint32_t number(unsigned bitSize = 32);
  uint64_t literal(unsigned bitSize, std::optional<ScalarKind> kind = std::nullopt);
  /// Whether a parenthesis and then a literal come next.
  bool atLiteralList();
  Shape shape();

  /// The index of the next word among the names.
  uint32_t choice(std::span<const std::string_view> names, std::string_view what);
  template <NamedEnum E> E enumerator(std::string_view what) {
    std::string_view found = peekWord();
    std::optional<E> known = lookUp<E>(found);
    if (!known)
      failChoice(EnumNames<E>::all, what);
    advance(found.size());
    return *known;
  }

  /// Calls `item` for each of "(a, b, c)". The list may be empty, and may end in a comma.
  template <class Item> void list(Item item) {
    expect('(');
    for (bool more = true; more && peek() != ')'; more = accept(','))
      item();
    closeList(')');
  }
  /// A list of fields in parentheses, if one comes next.
  void optionalFields(const Fields &fields) {
    if (accept('('))
      fieldsUntil(')', fields);
  }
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
  /// What can start a space, a comment, or one of the things that count as a space.
  static constexpr ByteSet kMayBeBlank{[](char c) {
    return static_cast<uint8_t>(c) <= ' ' || static_cast<uint8_t>(c) >= 0x80 || c == '/';
  }};

  /// Takes some bytes, and the spaces and comments after them. Always true.
  bool advance(size_t bytes) {
    endOfLast_ = at_ += bytes;
    if (!atEnd() && kMayBeBlank(*at_))
      skipBlanks();
    return true;
  }
  void skipBlanks();
  /// Of a comment or an unusual space that comes next; else 0.
  size_t rareBlankLength();
  void closeList(char close) {
    if (!accept(close))
      expectedPiece("',' or ", {&close, 1});
  }
  [[noreturn]] void expectedPiece(std::string_view others, std::string_view piece) const;
  [[noreturn]] void failChoice(std::span<const std::string_view> names,
                               std::string_view what) const;
  std::string_view string();
  char escape(Position &at) const;
  void field(const Fields &fields, uint32_t &seen);
  uint32_t fieldValue(const Field &field);

  std::string_view text_;
  const char *at_, *end_;
  const char *endOfLast_; ///< Of the last piece taken.
  bool hasCarriageReturn_;
  /// The strings that differ from their spelling.
  std::forward_list<std::string> unescaped_;
};

} // namespace spirnir::text
