// The words of a script, a line at a time. `#` starts a comment, and a `\` at the end of a line
// continues it. Commas and brackets only separate. Everything here may fail(), with the line.
#pragma once

#include "script/Numbers.h"
#include "support/Failure.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace spirnir::runner {

/// Runs the work, and gives the line to a failure that has none.
void atLine(uint32_t line, llvm::function_ref<void()> work);

class Scanner {
public:
  explicit Scanner(llvm::StringRef text, uint32_t line = 1) : rest_(text), line_(line) {}

  uint32_t line() const { return line_; }
  template <class... Pieces> [[noreturn]] void reject(const Pieces &...pieces) const {
    throw Failure{{.message = concat(pieces...), .line = line_}};
  }
  /// Says that the next word is not `what`.
  [[noreturn]] void expected(std::string_view what);

  /// Passes line ends until a word comes. False at the end of the text.
  bool nextLine();
  /// The line must have no more words.
  void endLine();
  /// Ends the line, and takes the lines before the first that `isEnd` accepts, or else all the
  /// rest.
  llvm::StringRef takeLines(llvm::function_ref<bool(llvm::StringRef line)> isEnd);

  /// Empty at the end of the line. A word in double quotes comes with them.
  llvm::StringRef peek();
  bool atEndOfLine() { return peek().empty(); }
  /// Each of these takes a word. `what` names it for a message.
  llvm::StringRef word(std::string_view what);
  bool accept(llvm::StringRef keyword);
  void expect(llvm::StringRef keyword);
  uint32_t number(std::string_view what, uint32_t least = 0, uint32_t most = UINT32_MAX);
  /// It is finite, even as a float.
  double real(std::string_view what);
  /// The bits of a value. An integer may be given as signed or as unsigned.
  uint64_t value(const Format &format);

  /// An enumerator's name in either case, with or without the prefix that Vulkan gives it.
  template <NamedEnum E> E choice(llvm::StringRef prefix = "") {
    llvm::StringRef text = peek();
    text.consume_front(prefix);
    std::optional<E> found = fromName<E>(text.lower());
    if (!found)
      expectedOneOf(EnumNames<E>::all);
    word("");
    return *found;
  }

private:
  [[noreturn]] void expectedOneOf(std::span<const std::string_view> names);

  llvm::StringRef rest_;
  uint32_t line_;
};

/// Decimal, or hexadecimal after "0x". It may be "nan" or "inf".
std::optional<double> parseReal(llvm::StringRef word);

} // namespace spirnir::runner
