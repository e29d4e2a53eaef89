#include "text/Writer.h"
#include "text/Syntax.h"

#include <utility>

namespace spirnir::text {

void Writer::literals(std::span<const uint64_t> components, unsigned bitSize, ScalarKind kind) {
  std::string_view separator = "(";
  for (uint64_t bits : components) {
    *this << std::exchange(separator, ", ");
    literal(bits, bitSize, kind);
  }
  *this << ')';
}

void Writer::shape(unsigned bitSize, unsigned numComponents) {
  *this << bitSize;
  if (numComponents != 1)
    *this << 'x' << numComponents;
}

void Writer::flags(const Field &field, std::string_view separator) {
  std::string_view before;
  for (size_t bit = 0; bit < field.names().size(); ++bit)
    if (field.get() >> bit & 1)
      *this << std::exchange(before, separator) << field.names()[bit];
}

void Writer::value(const Field &field) {
  uint32_t word = field.get();
  if (field.kind() == Field::Kind::FlagSet) {
    flags(field, "|");
  } else if (field.kind() == Field::Kind::Enumerator && word < field.names().size()) {
    *this << field.names()[word];
  } else if (field.kind() == Field::Kind::ComponentMask && word && !(word >> kLanes.size())) {
    for (size_t lane = 0; lane < kLanes.size(); ++lane)
      if (word >> lane & 1)
        *this << kLanes[lane];
  } else {
    *this << word;
  }
}

void Writer::fields(const Fields &fields, std::string_view open, std::string_view close) {
  size_t start = size();
  for (const Field &field : fields) {
    if (field.isOmitted())
      continue;
    *this << std::exchange(open, ", ");
    if (field.key().empty()) {
      flags(field, ", ");
    } else {
      *this << field.key() << '=';
      value(field);
    }
  }
  if (size() != start)
    *this << close;
}

} // namespace spirnir::text
