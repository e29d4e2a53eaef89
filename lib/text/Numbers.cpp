#include "text/Numbers.h"
#include "ir/Evaluate.h"
#include "text/Syntax.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace spirnir::text {
namespace {

/// Integers from this magnitude on are usually masks or addresses, which read better in hex.
constexpr int64_t kLargeInteger = 1 << 24;

int64_t signExtend(uint64_t bits, unsigned bitSize) {
  return static_cast<int64_t>(bits << (64 - bitSize)) >> (64 - bitSize);
}

bool isSmall(int64_t number, int64_t bound) { return number > -bound && number < bound; }

template <class T, class... Format> void append(std::string &out, T number, Format... format) {
  char buffer[32];
  out.append(buffer, std::to_chars(buffer, std::end(buffer), number, format...).ptr - buffer);
}

template <class T, class... Format> std::optional<T> read(std::string_view text, Format... format) {
  T number{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  if (error != std::errc() || end != text.data() + text.size())
    return std::nullopt;
  return number;
}

std::optional<uint64_t> readFloat(std::string_view text, unsigned bitSize) {
  if (bitSize == 32) { // Going through a double would round twice.
    std::optional<float> number = read<float>(text);
    return number ? std::optional(std::bit_cast<uint32_t>(*number)) : std::nullopt;
  }
  std::optional<double> number = read<double>(text);
  if (!number || bitSize < 16)
    return std::nullopt;
  uint64_t bits = encodeFloat(*number, bitSize);
  bool overflows = std::isfinite(*number) && !std::isfinite(decodeFloat(bits, bitSize));
  return overflows ? std::nullopt : std::optional(bits);
}

/// The number with the fewest digits that rounds to this half float.
double shortestHalf(uint64_t bits) {
  for (int digits = 1;; ++digits) {
    std::string text;
    append(text, decodeFloat(bits, 16), std::chars_format::general, digits);
    if (readFloat(text, 16) == bits)
      return *read<double>(text);
  }
}

/// False for what has no portable decimal form.
bool appendFloat(std::string &out, uint64_t bits, unsigned bitSize) {
  double number = decodeFloat(bits, bitSize);
  int category =
      bitSize == 32 ? std::fpclassify(static_cast<float>(number)) : std::fpclassify(number);
  if (category == FP_NAN || category == FP_SUBNORMAL)
    return false;
  double magnitude = std::abs(number);
  auto format = number == 0 || (magnitude >= 1e-5 && magnitude < 1e9)
                    ? std::chars_format::fixed
                    : std::chars_format::scientific;
  size_t start = out.size();
  if (bitSize == 32)
    append(out, static_cast<float>(number), format);
  else
    append(out, bitSize == 16 && number != std::trunc(number) ? shortestHalf(bits) : number,
           format);
  if (out.find_first_of(".ei", start) == std::string::npos)
    out += ".0";
  return true;
}

std::optional<uint64_t> readInteger(std::string_view digits, int base, bool negative,
                                    unsigned bitSize) {
  uint64_t mask = UINT64_MAX >> (64 - bitSize);
  std::optional<uint64_t> magnitude = read<uint64_t>(digits, base);
  if (!magnitude || *magnitude > (negative ? mask / 2 + 1 : mask))
    return std::nullopt;
  return (negative ? 0 - *magnitude : *magnitude) & mask;
}

} // namespace

void appendDecimal(std::string &out, uint64_t number) { append(out, number); }

void appendLiteral(std::string &out, uint64_t bits, unsigned bitSize, ScalarKind kind) {
  if (bitSize == 1) {
    out += bits ? "true" : "false";
  } else if (kind == ScalarKind::Int && isSmall(signExtend(bits, bitSize), kLargeInteger)) {
    append(out, signExtend(bits, bitSize));
  } else if (kind == ScalarKind::Uint && bits < kLargeInteger) {
    append(out, bits);
  } else if (kind != ScalarKind::Float || bitSize < 16 || !appendFloat(out, bits, bitSize)) {
    out += "0x";
    append(out, bits, 16);
  }
}

ScalarKind guessKind(std::span<const uint64_t> components, unsigned bitSize) {
  ScalarKind kind = ScalarKind::Int;
  for (uint64_t bits : components) {
    if (bits == 0)
      continue;
    if (bitSize < 16 || isSmall(signExtend(bits, bitSize), bitSize == 16 ? 4096 : kLargeInteger))
      return ScalarKind::Int;
    if (double magnitude = std::abs(decodeFloat(bits, bitSize));
        !(magnitude > 1e-9 && magnitude < 1e9))
      return ScalarKind::Int;
    kind = ScalarKind::Float;
  }
  return kind;
}

std::optional<uint64_t> readLiteral(std::string_view text, unsigned bitSize,
                                    std::optional<ScalarKind> kind) {
  // Most are short decimal integers, which cannot overflow on the way.
  if (text.size() - 1 < 10 && (!kind || kind == ScalarKind::Uint || kind == ScalarKind::Int) &&
      std::ranges::all_of(text, isDigit)) {
    uint64_t number = 0;
    for (char digit : text)
      number = number * 10 + (digit - '0');
    return number <= UINT64_MAX >> (64 - bitSize) ? std::optional(number) : std::nullopt;
  }
  if (text == "true" || text == "false")
    return bitSize == 1 ? std::optional(text == "true") : std::nullopt;
  bool negative = text.starts_with('-');
  std::string_view digits = text.substr(negative);
  if (digits.starts_with("0x") || digits.starts_with("0X"))
    return readInteger(digits.substr(2), 16, negative, bitSize);
  if (kind == ScalarKind::Float)
    return readFloat(text, bitSize);
  if (kind && kind != ScalarKind::Int && kind != ScalarKind::Uint && kind != ScalarKind::Bool)
    return std::nullopt;
  if (kind || digits.find_first_not_of("0123456789") == std::string_view::npos)
    return readInteger(digits, 10, negative, bitSize);
  return readFloat(text, bitSize);
}

} // namespace spirnir::text
