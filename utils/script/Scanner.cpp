#include "script/Scanner.h"

#include "ir/Evaluate.h"

#include "llvm/Support/MathExtras.h"

#include <cfloat>
#include <charconv>
#include <cmath>

using llvm::StringRef;

namespace spirnir::runner {
namespace {

constexpr StringRef kBlanks = " \t\r\f\v,()", kWordEnds = " \t\r\f\v,()\n#\\";

/// A leading zero does not make it octal.
std::optional<uint64_t> parseUnsigned(StringRef word) {
  uint64_t value = 0;
  const unsigned radix = word.consume_front_insensitive("0x") ? 16 : 10;
  return word.getAsInteger(radix, value) ? std::nullopt : std::optional(value);
}

} // namespace

void atLine(uint32_t line, llvm::function_ref<void()> work) {
  try {
    work();
  } catch (Failure &failure) {
    if (!failure.diagnostic.line)
      failure.diagnostic.line = line;
    throw;
  }
}

std::optional<double> parseReal(StringRef word) {
  word.consume_front("+");
  if (std::optional<uint64_t> whole = parseUnsigned(word))
    return static_cast<double>(*whole);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

StringRef Scanner::peek() {
  while (true) {
    rest_ = rest_.ltrim(kBlanks);
    if (rest_.starts_with("#"))
      rest_ = rest_.substr(rest_.find('\n'));
    if (rest_.empty() || rest_.front() == '\n')
      return "";
    if (rest_.front() == '"')
      return rest_.take_front(std::min(rest_.find_first_of("\"\n", 1), rest_.size()) + 1).rtrim();
    if (rest_.front() != '\\')
      return rest_.take_front(rest_.find_first_of(kWordEnds));
    const StringRef after = rest_.drop_front().ltrim(kBlanks);
    if (!after.empty() && after.front() != '\n')
      reject("a backslash must end its line, or stand in double quotes");
    rest_ = after.substr(1);
    ++line_;
  }
}

bool Scanner::nextLine() {
  for (; atEndOfLine(); rest_ = rest_.drop_front(), ++line_)
    if (rest_.empty())
      return false;
  return true;
}

void Scanner::endLine() {
  if (!atEndOfLine())
    expected("the end of the line");
}

StringRef Scanner::takeLines(llvm::function_ref<bool(StringRef)> isEnd) {
  endLine();
  const StringRef start = rest_ = rest_.substr(1);
  for (++line_; !rest_.empty() && !isEnd(rest_.split('\n').first); ++line_)
    rest_ = rest_.split('\n').second;
  return start.drop_back(rest_.size());
}

void Scanner::expected(std::string_view what) {
  const StringRef found = peek();
  reject("expected ", what, ", not ",
         found.empty() ? "the end of the line" : concat("'", found.take_front(60).str(), "'"));
}

void Scanner::expectedOneOf(std::span<const std::string_view> names) {
  std::string list;
  for (std::string_view name : names)
    list += concat(list.empty() ? "one of " : ", ", name);
  expected(list);
}

StringRef Scanner::word(std::string_view what) {
  const StringRef found = peek();
  if (found.empty())
    expected(what);
  rest_ = rest_.drop_front(found.size());
  if (found.front() != '"')
    return found;
  if (found.size() < 2 || found.back() != '"')
    reject("the quotation has no end");
  return found.drop_front().drop_back();
}

bool Scanner::accept(StringRef keyword) {
  return peek() == keyword && rest_.consume_front(keyword);
}

void Scanner::expect(StringRef keyword) {
  if (!accept(keyword))
    expected(keyword);
}

uint32_t Scanner::number(std::string_view what, uint32_t least, uint32_t most) {
  const std::optional<uint64_t> value = parseUnsigned(peek());
  if (!value || *value < least || *value > most)
    expected(least || most != UINT32_MAX ? concat(what, " from ", least, " to ", most) : what);
  word(what);
  return *value;
}

double Scanner::real(std::string_view what) {
  const std::optional<double> value = parseReal(peek());
  if (!value || !(std::fabs(*value) <= FLT_MAX))
    expected(what);
  word(what);
  return *value;
}

uint64_t Scanner::value(const Format &format) {
  StringRef text = peek();
  const std::optional<double> real = parseReal(text);
  std::optional<uint64_t> bits;
  if (format.isFloat()) {
    if (real)
      bits = encodeFloat(*real, format.bitSize, format.kind);
    // Amber rounds a half toward zero, and the expectations of scripts count on that.
    if (real && format.bitSize == 16 &&
        std::fabs(format.toReal(*bits)) > std::fabs(static_cast<float>(*real)))
      --*bits;
  } else {
    const bool isNegative = text.consume_front("-");
    bits = parseUnsigned(text);
    if (!bits && real && std::fabs(*real) < 0x1p53 && *real == std::trunc(*real))
      bits = static_cast<uint64_t>(std::fabs(*real));
    const uint64_t all = llvm::maxUIntN(format.bitSize);
    if (bits > (isNegative ? all / 2 + 1 : all))
      bits.reset();
    else if (bits && isNegative)
      bits = (0 - *bits) & all;
  }
  if (!bits)
    expected(concat("a value of type ", format.name));
  word("");
  return *bits;
}

} // namespace spirnir::runner
