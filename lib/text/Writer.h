// Appends the small pieces of the text form to a string.
#pragma once

#include "text/Fields.h"
#include "text/Numbers.h"

namespace spirnir::text {

class Writer {
public:
  explicit Writer(std::string &text) : text_(text) {}

  size_t size() const { return text_.size(); }

  Writer &operator<<(std::string_view piece) {
    text_.append(piece.data(), piece.size());
    return *this;
  }
  Writer &operator<<(char c) {
    text_.push_back(c);
    return *this;
  }
  Writer &operator<<(uint32_t number) {
    appendDecimal(text_, number);
    return *this;
  }
  template <NamedEnum E> Writer &operator<<(E enumerator) { return *this << name(enumerator); }

  void spaces(size_t count) { text_.append(count, ' '); }
  void literal(uint64_t bits, unsigned bitSize, ScalarKind kind) {
    appendLiteral(text_, bits, bitSize, kind);
  }
  /// "(1.0, 2.0)".
  void literals(std::span<const uint64_t> components, unsigned bitSize, ScalarKind kind);
  /// "32" or "32x4".
  void shape(unsigned bitSize, unsigned numComponents);
  /// Those that are not omitted, between the brackets; nothing at all if there are none.
  void fields(const Fields &fields, std::string_view open = " (", std::string_view close = ")");

private:
  void flags(const Field &field, std::string_view separator);
  void value(const Field &field);

  std::string &text_;
};

} // namespace spirnir::text
