#include "report/Color.h"
#include "text/Syntax.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <tuple>

namespace spirnir::report {
namespace {

// From the basic palette, which the terminal suits to its own background.
constexpr std::string_view kPlain, kKeyword = "1;35", kOperation = "1", kValue = "36",
                                   kNumber = "33", kString = "32", kComment = "2", kRemoved = "31",
                                   kAdded = "32";

constexpr std::string_view kKeywords[] = {
    "spirnir", "shader", "decl_var", "decl_struct", "decl_const", "spec_const", "impl", "block",
    "if",      "else",   "loop",     "break",       "continue",   "return",     "halt", "call"};

struct Token {
  size_t length;
  std::string_view style;
};

template <class Predicate> size_t lengthWhile(std::string_view rest, Predicate predicate) {
  return std::find_if_not(rest.begin() + 1, rest.end(), predicate) - rest.begin();
}

/// `before` is the line so far.
Token firstToken(std::string_view before, std::string_view rest) {
  char first = rest[0];
  if (rest.starts_with("//"))
    return {lengthWhile(rest, [](char c) { return c != '\n'; }), kComment};
  if (first == '"') {
    size_t end = 1;
    while (end < rest.size() && rest[end] != '"')
      end += rest[end] == '\\' ? 2 : 1;
    return {std::min(end + 1, rest.size()), kString};
  }
  if (first == '%' || first == '$' || first == '@')
    return {lengthWhile(rest, text::isWordChar), first == '@' ? kOperation : kValue};
  bool isNumber = text::isDigit(first) || (first == '-' && !rest.starts_with("->"));
  if (!isNumber && !text::isWordChar(first))
    return {1, kPlain};

  bool startsLine = before.find_last_not_of(" }") == std::string_view::npos;
  if (isNumber) {
    auto inNumber = [](char c) { return text::isWordChar(c) || c == '.' || c == '+' || c == '-'; };
    return {lengthWhile(rest, inNumber), startsLine ? kComment : kNumber};
  }
  std::string_view word = rest.substr(0, lengthWhile(rest, text::isWordChar));
  if (startsLine && std::ranges::count(kKeywords, word))
    return {word.size(), kKeyword};
  return {word.size(), before.ends_with(" = ") ? kOperation : kPlain};
}

void appendStyled(std::string &out, std::string_view text, std::string_view style) {
  if (style.empty())
    out += text;
  else
    out.append("\x1b[").append(style).append("m").append(text).append("\x1b[0m");
}

} // namespace

std::string colorizeDiff(std::string_view text) {
  std::string out;
  for (llvm::StringRef line, rest = text; !rest.empty(); out += '\n') {
    std::tie(line, rest) = rest.split('\n');
    appendStyled(out, line,
                 line.starts_with("@@")  ? kValue
                 : line.starts_with("-") ? kRemoved
                 : line.starts_with("+") ? kAdded
                                         : kPlain);
  }
  return out;
}

std::string colorize(std::string_view text) {
  std::string out;
  for (size_t at = 0, lineStart = 0; at < text.size();) {
    auto [length, style] = firstToken(text.substr(lineStart, at - lineStart), text.substr(at));
    std::string_view token = text.substr(at, length);
    appendStyled(out, token, style);
    at += length;
    if (token == "\n")
      lineStart = at;
  }
  return out;
}

} // namespace spirnir::report
