#include "support/Failure.h"

namespace spirnir {

Deferred counted(size_t count, const char *noun) {
  auto spell = [](const void *singular, uint32_t number) {
    return concat(number, " ", static_cast<const char *>(singular), number == 1 ? "" : "s");
  };
  return {spell, noun, static_cast<uint32_t>(count)};
}

void Piece::appendTo(std::string &message) const {
  if (deferred_)
    message += deferred_->spell(deferred_->context, deferred_->key);
  else if (!text_)
    message += signed_ ? std::to_string(static_cast<int64_t>(value_)) : std::to_string(value_);
  else if (value_ == kZeroTerminated)
    message += text_;
  else
    message.append(text_, value_);
}

std::string join(std::initializer_list<Piece> pieces) {
  std::string message;
  for (const Piece &piece : pieces)
    piece.appendTo(message);
  return message;
}

void failWith(std::string message, uint32_t wordOffset) {
  Diagnostic diagnostic;
  diagnostic.message = std::move(message);
  diagnostic.byteOffset = size_t{wordOffset} * 4;
  throw Failure{std::move(diagnostic)};
}

void failLimit(std::string_view what, std::string_view limit, uint64_t value) {
  fail(what, " exceeds the ", limit, " limit of ", value);
}

} // namespace spirnir
