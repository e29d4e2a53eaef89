// The spellings that the printer and the parser must agree on.
#pragma once

#include "spirnir/Type.h"

#include <string>

namespace spirnir::text {

inline constexpr unsigned kFormatVersion = 1;

/// The letter of each component. The fifth is the residency code of a sparse load.
inline constexpr std::string_view kLanes = "xyzwr";

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// A set of bytes, for the loops that go through every byte of a text.
class ByteSet {
public:
  template <class Predicate> consteval explicit ByteSet(Predicate holds) {
    for (size_t byte = 0; byte < std::size(holds_); ++byte)
      holds_[byte] = holds(static_cast<char>(byte));
  }
  constexpr bool operator()(char c) const { return holds_[static_cast<uint8_t>(c)]; }

private:
  bool holds_[256] = {};
};

inline constexpr ByteSet kWordChars([](char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_';
});
constexpr bool isWordChar(char c) { return kWordChars(c); }

struct Character {
  uint32_t code; ///< U+FFFD for a byte that is not UTF-8.
  size_t length;
  bool isPrintable;
};
/// The text is not empty.
Character firstCharacter(std::string_view text);

/// With escapes for all that is not printable UTF-8, and a backslash before each special character.
std::string escaped(std::string_view text, std::string_view special = "");
/// Past the given number of bytes, cut between two characters and ended with "...".
std::string shortened(std::string_view text, size_t longest);
/// Escaped, and in double quotes.
std::string quoted(std::string_view name);
/// Bare where it is an identifier, else quoted.
std::string spelt(std::string_view name);

/// GLSL's names for the scalars of one kind and size, and for their vectors and matrices.
struct NumberFamily {
  ScalarKind kind;
  uint8_t bitSize;
  std::string_view scalar;
  std::string_view prefix; ///< Of "vec" and "mat".
};
const NumberFamily &familyOf(const Type *type);

/// The type that a word such as "uint", "vec3" or "dmat2x4" names.
struct NumericType {
  const Type *column; ///< The whole type, unless it is a matrix.
  unsigned columns;   ///< 0 unless it is a matrix.
};
std::optional<NumericType> numericType(std::string_view word);

/// Empty for the kinds that have none: numbers, arrays and structs.
std::string_view keywordOf(TypeKind kind);
std::optional<TypeKind> typeKeyword(std::string_view word);

} // namespace spirnir::text
