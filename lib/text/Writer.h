// Appends the small pieces of the text form to a string.
#pragma once

#include "text/Fields.h"
#include "text/Numbers.h"

namespace spirnir::text {

/// A stretch of the text that names something, or that says nothing new.
struct Span {
  enum Kind : uint8_t {
    Definition,
    Use,
    Remark, ///< A comment, or a constant's value repeated at a use. It may hold uses.
  };
  Kind kind;
  const void *entity; ///< What is named: a value, block, variable, function, struct or member.
  size_t begin, end;
};

class Writer {
public:
  /// `spans`, if given, gets them in the order of their beginnings.
  explicit Writer(std::string &text, std::vector<Span> *spans = nullptr)
      : text_(text), spans_(spans) {}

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

  /// Notes what `write` appends as a span.
  template <class Write> void span(Span::Kind kind, const void *entity, Write write) {
    size_t index = spans_ ? spans_->size() : 0;
    if (spans_)
      spans_->push_back({kind, entity, size(), 0});
    write();
    if (spans_)
      (*spans_)[index].end = size();
  }
  void symbol(Span::Kind kind, const void *entity, std::string_view spelling) {
    span(kind, entity, [&] { *this << spelling; });
  }
  template <class Write> void remark(Write write) { span(Span::Remark, nullptr, write); }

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
  std::vector<Span> *spans_;
};

} // namespace spirnir::text
