#include "text/Scanner.h"
#include "text/Numbers.h"
#include "text/Syntax.h"

#include <algorithm>
#include <charconv>
#include <functional>

namespace spirnir::text {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
/// Files that were joined have one before each part.
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
/// What a space becomes when text is copied from a web page.
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

/// Of the ANSI sequence that the text starts with, as in a dump saved with --color; else 0.
size_t colorCodeLength(std::string_view text) {
  size_t end = text.starts_with("\x1b[") ? text.find_first_not_of("0123456789;", 2) : kNowhere;
  return end != kNowhere && text[end] == 'm' ? end + 1 : 0;
}

/// A piece of the input, cut to a length that suits a message.
std::string excerpt(std::string_view piece) {
  constexpr size_t kLongest = 40;
  return concat("'", shortened(piece, kLongest), "'");
}

/// The end of a message: all the names, if they are few.
std::string alternatives(std::span<const std::string_view> names) {
  constexpr size_t kMost = 32;
  std::string text;
  if (names.size() <= kMost)
    for (std::string_view name : names)
      text.append(text.empty() ? "; expected one of " : ", ").append(name);
  return text;
}

} // namespace

std::string Symbol::spelling() const {
  if (repetition == kNone)
    return spelt(name);
  return concat(name.empty() ? "" : spelt(name), "#", repetition);
}

void Scanner::skipBlanks() {
  static constexpr ByteSet kSpaces([](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
  for (size_t rare = 1; rare; at_ += rare) {
    const char *at = at_;
    while (at != end_ && kSpaces(*at))
      ++at;
    at_ = at;
    rare = !atEnd() && kMayBeBlank(*at) ? rareBlankLength() : 0;
  }
}

size_t Scanner::rareBlankLength() {
  std::string_view rest(at_, end_);
  if (rest.starts_with("//"))
    return std::min(hasCarriageReturn_ ? rest.find_first_of("\r\n") : rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) {
    size_t end = rest.find("*/", 2);
    if (end == kNowhere)
      failAt(position(), "this comment has no end");
    return end + 2;
  }
  if (size_t length = colorCodeLength(rest)) {
    endOfLast_ += at_ == endOfLast_ ? length : 0;
    return length;
  }
  for (std::string_view blank : {kByteOrderMark, kNoBreakSpace})
    if (rest.starts_with(blank))
      return blank.size();
  return 0;
}

void Scanner::expectedPiece(std::string_view others, std::string_view piece) const {
  expected(concat(others, excerpt(piece)));
}

char Scanner::escape(Position &at) const {
  std::string_view rest = text_.substr(at + 1, 3);
  if (size_t simple = std::string_view("\"\\nrt").find(rest.substr(0, 1));
      !rest.empty() && simple != kNowhere) {
    at += 2;
    return "\"\\\n\r\t"[simple];
  }
  uint8_t byte = 0;
  if (rest.size() != 3 || rest[0] != 'x' ||
      std::from_chars(rest.data() + 1, rest.data() + 3, byte, 16).ptr != rest.data() + 3)
    failAt(at, R"(unknown escape; expected one of \", \\, \n, \r, \t, \xNN)");
  at += 4;
  return static_cast<char>(byte);
}

std::string_view Scanner::string() {
  Position start = position(), at = start + 1;
  auto goesOn = [&] { return at < text_.size() && text_[at] != '"' && text_[at] != '\n'; };
  while (goesOn() && text_[at] != '\\')
    ++at;
  std::string_view value = text_.substr(start + 1, at - start - 1);
  if (goesOn()) {
    std::string &built = unescaped_.emplace_front(value);
    while (goesOn())
      built += text_[at] == '\\' ? escape(at) : text_[at++];
    value = built;
  }
  if (at == text_.size() || text_[at] != '"')
    failAt(start, "this string does not end on its line");
  if (value.find('\0') != kNowhere)
    failAt(start, "a name cannot hold a zero byte");
  advance(at + 1 - start);
  return value;
}

std::string_view Scanner::name() {
  if (peek() == '"')
    return string();
  if (isDigit(peek()))
    expected("a name");
  return word("a name");
}

Symbol Scanner::symbol() {
  Symbol result{position()};
  if (peek() != '#')
    result.name = name();
  // After a space, it is the next symbol: in "S #1", a nameless variable of type S.
  if ((position() == result.at || at_ == endOfLast_) && accept('#'))
    result.repetition = number(31);
  return result;
}

uint32_t Scanner::number(unsigned bitSize) {
  Position at = position();
  if (!isDigit(peek()))
    expected("a number");
  std::string_view digits = word("a number");
  std::optional<uint64_t> value = readLiteral(digits, bitSize, ScalarKind::Uint);
  if (!value)
    failAt(at, excerpt(digits), " is not a number from 0 to ", (uint64_t{1} << bitSize) - 1);
  return static_cast<uint32_t>(*value);
}

uint64_t Scanner::literal(unsigned bitSize, std::optional<ScalarKind> kind) {
  static constexpr ByteSet kInLiteral(
      [](char c) { return isWordChar(c) || c == '.' || c == '-' || c == '+'; });
  std::string_view spelling(at_, std::find_if_not(at_, end_, std::cref(kInLiteral)));
  if (spelling.empty())
    expected("a number");
  std::optional<uint64_t> bits = readLiteral(spelling, bitSize, kind);
  if (!bits)
    failAt(position(), excerpt(spelling), " is no ", bitSize, "-bit ",
           kind ? spirnir::name(*kind) : "value");
  advance(spelling.size());
  return *bits;
}

bool Scanner::atLiteralList() {
  const char *start = at_;
  if (!accept('('))
    return false;
  bool found = isDigit(peek()) || peek() == '-' || sees("true") || sees("false") || sees("inf") ||
               sees("nan");
  at_ = start;
  return found;
}

Shape Scanner::shape() {
  Position at = position();
  std::string_view spelling = word("a size such as 32 or 32x4");
  // Nearly every line starts with one of these.
  if (spelling == "32" || spelling == "64")
    return {spelling == "32" ? 32U : 64U, 1};
  size_t x = spelling.find('x');
  uint64_t bitSize = readLiteral(spelling.substr(0, x), 8, ScalarKind::Uint).value_or(0);
  uint64_t count =
      x == kNowhere ? 1 : readLiteral(spelling.substr(x + 1), 8, ScalarKind::Uint).value_or(0);
  bool isSize = bitSize == 1 || Type::get(ScalarKind::Uint, bitSize);
  if (!isSize || count < 1 || count > kMaxComponents)
    failAt(at, excerpt(spelling), " is not a size: a value has 1, 8, 16, 32 or 64 bits, and 1 to ",
           kMaxComponents, " components");
  return {static_cast<unsigned>(bitSize), static_cast<unsigned>(count)};
}

uint32_t Scanner::choice(std::span<const std::string_view> names, std::string_view what) {
  std::string_view found = peekWord();
  auto match = std::ranges::find(names, found);
  if (match == names.end() || found.empty())
    failChoice(names, what);
  advance(found.size());
  return static_cast<uint32_t>(match - names.begin());
}

void Scanner::failChoice(std::span<const std::string_view> names, std::string_view what) const {
  if (peekWord().empty())
    expected(concat("the ", what));
  failAt(position(), "unknown ", what, " ", excerpt(peekWord()), alternatives(names));
}

uint32_t Scanner::fieldValue(const Field &field) {
  if (field.kind() == Field::Kind::Enumerator)
    return choice(field.names(), field.key());
  uint32_t bits = 0;
  if (field.kind() == Field::Kind::FlagSet) {
    for (bool more = !accept("none"); more; more = accept('|'))
      bits |= 1U << choice(field.names(), field.key());
    return bits;
  }
  if (field.kind() == Field::Kind::Number || isDigit(peek()))
    return number(field.bitSize());
  if (peekWord().find_first_not_of(kLanes) != kNowhere)
    expected("components such as xyz");
  for (char lane : word("components such as xyz"))
    bits |= 1U << kLanes.find(lane);
  return bits;
}

/// `seen` has a bit for each field with a key that was given.
void Scanner::field(const Fields &fields, uint32_t &seen) {
  Position at = position();
  std::string_view key = word("an attribute");
  for (const Field &candidate : fields) {
    if (candidate.key() == key) {
      uint32_t bit = 1U << (&candidate - fields.begin());
      if (seen & bit)
        failAt(at, excerpt(key), " is given twice");
      seen |= bit;
      expect('=');
      return candidate.set(fieldValue(candidate));
    }
    if (!candidate.key().empty())
      continue;
    std::span<const std::string_view> flags = candidate.names();
    if (auto flag = std::ranges::find(flags, key); flag != flags.end())
      return candidate.set(candidate.get() | 1U << (flag - flags.begin()));
  }
  std::vector<std::string_view> known;
  for (const Field &candidate : fields) {
    if (candidate.key().empty())
      known.insert(known.end(), candidate.names().begin(), candidate.names().end());
    else
      known.push_back(candidate.key());
  }
  failAt(at, "unknown attribute ", excerpt(key), alternatives(known));
}

void Scanner::fieldsUntil(char close, const Fields &fields) {
  uint32_t seen = 0;
  for (bool more = true; more && peek() != close; more = accept(','))
    field(fields, seen);
  closeList(close);
}

void Scanner::skipBracketed(char open, char close) {
  Position start = position();
  expect(open);
  static constexpr ByteSet kMayMatter(
      [](char c) { return std::string_view("{}()\"/").find(c) != kNowhere; });
  assert(kMayMatter(open) && kMayMatter(close) && "these are not brackets that it looks for");
  for (size_t depth = 1; depth;) {
    at_ = std::find_if(at_, end_, std::cref(kMayMatter));
    if (atEnd())
      failAt(start, "this ", excerpt({&open, 1}), " is never closed");
    depth += (*at_ == open) - (*at_ == close);
    if (*at_ == '"')
      string();
    else
      at_ += *at_ == '/' ? std::max<size_t>(rareBlankLength(), 1) : 1;
  }
  advance(0);
}

void Scanner::expected(std::string_view what) const {
  if (atEnd())
    failAt(position(), "expected ", what, ", but the text ends");
  size_t length = std::max(peekWord().size(), firstCharacter(text_.substr(position())).length);
  failAt(position(), "expected ", what, ", found ", excerpt(text_.substr(position(), length)));
}

Diagnostic Scanner::located(Position at, std::string message) const {
  Diagnostic diagnostic{.message = std::move(message), .line = 1};
  Position lineStart = text_.starts_with(kByteOrderMark) ? std::min(at, kByteOrderMark.size()) : 0;
  for (Position i = 0; i < at; ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i + 1, 1) != "\n")) {
      ++diagnostic.line;
      lineStart = i + 1;
    }
  }
  diagnostic.column = static_cast<uint32_t>(at - lineStart + 1);
  return diagnostic;
}

} // namespace spirnir::text
