// How the library gives up. Code deep inside calls fail(); each public function runs its work under
// guarded(), which turns that into a diagnostic. No exception leaves the library, and none may pass
// through compiled LLVM code.
#pragma once

#include "spirnir/Diagnostic.h"

#include <new>

namespace spirnir {

struct Failure {
  Diagnostic diagnostic;
  /// In place of an offset, from code that has a SPIR-V instruction but not its module.
  const uint32_t *instruction = nullptr;
};

/// Something that is put into words only if a message needs it.
struct Deferred {
  std::string (*spell)(const void *context, uint32_t key);
  const void *context;
  uint32_t key;
};

/// "1 source", "2 sources".
[[gnu::cold]] Deferred counted(size_t count, const char *noun);

/// A piece of a message: text or a number. It is cheap to make, so that the checks on a hot path
/// stay small, and it must not outlive what it was made from.
class Piece {
public:
  Piece(const char *text) : text_(text) {}
  Piece(std::string_view text) : text_(text.empty() ? "" : text.data()), value_(text.size()) {}
  Piece(const std::string &text) : Piece(std::string_view(text)) {}
  template <std::integral T>
  Piece(T number) : value_(static_cast<uint64_t>(number)), signed_(std::is_signed_v<T>) {}
  template <NamedEnum E> Piece(E enumerator) : Piece(name(enumerator)) {}
  Piece(const Deferred &deferred) : deferred_(&deferred) {}

  void appendTo(std::string &message) const;

private:
  static constexpr uint64_t kZeroTerminated = UINT64_MAX;
  const char *text_ = nullptr;
  const Deferred *deferred_ = nullptr;
  uint64_t value_ = kZeroTerminated; ///< The length of the text, or the number.
  bool signed_ = false;
};

std::string join(std::initializer_list<Piece> pieces);
template <class... Pieces> std::string concat(const Pieces &...pieces) { return join({pieces...}); }

[[noreturn]] void failWith(std::string message, uint32_t wordOffset = 0);

// By value, so that a caller need not spill the numbers that it would name. With failures and
// warnings cold and out of line, translating takes 2% less time.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
template <class... Pieces> [[noreturn, gnu::cold, gnu::noinline]] void fail(Pieces... pieces) {
  failWith(concat(pieces...));
}

/// At an instruction other than the one being translated.
template <class... Pieces>
// NOLINTNEXTLINE(performance-unnecessary-value-param)
[[noreturn, gnu::cold, gnu::noinline]] void failAt(uint32_t wordOffset, Pieces... pieces) {
  failWith(concat(pieces...), wordOffset);
}

/// Says that `what` is past the limit of the given name, which is `value`.
[[noreturn]] void failLimit(std::string_view what, std::string_view limit, uint64_t value);

/// Runs the work; false if it failed, with the reason added to the diagnostics.
template <class Work>
[[gnu::always_inline]] inline bool guarded(Diagnostics &diagnostics, Work &&work) {
  try {
    work();
    return true;
  } catch (Failure &failure) {
    diagnostics.push_back(std::move(failure.diagnostic));
  } catch (const std::bad_alloc &) {
    diagnostics.emplace_back().message = "out of memory";
  }
  return false;
}

} // namespace spirnir
